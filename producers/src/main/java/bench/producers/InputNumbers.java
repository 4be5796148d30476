package bench.producers;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/**
 * The numbers of one fork's inputs for the user's job, and the way back from an output to its input. Each has 16 digits:
 * four for the fork, and then its {@code seq}, or for a marker its count and partition. They are below 2^53, which
 * JavaScript holds exactly.
 */
public final class InputNumbers {
    /** What an output answers. */
    public sealed interface Answered {}

    public record Message(long seq) implements Answered {}

    /** The count is of the partition's markers before it. */
    public record Marker(int partition, long count) implements Answered {}

    private static final long PER_FORK = 1_000_000_000_000L;
    private static final long FIRST_MARKER = PER_FORK / 2;

    /** A prime above any partition, so that a filter on the number passes some markers of each. */
    private static final long MARKER_STEP = 10_007;

    /** No other sender is so far ahead, so a higher number that a record mentions is some other, such as a time. */
    private static final long FAR_AHEAD = 1_000_000_000;

    /** What the fork adds to each number. */
    final long base;

    private final String mark;
    private final AtomicLongArray markers;
    private final LongFunction<String> keys;
    private final AtomicLong highest = new AtomicLong();

    /** Whether it has made all the markers that there are. */
    private volatile boolean alone = true;

    /** Takes any number that tells this fork from others, and what gives the key by which an input is matched. */
    InputNumbers(int fork, int partitions, LongFunction<String> keys) {
        this.base = (1000 + Math.floorMod(fork, 8000)) * PER_FORK;
        this.mark = Long.toString(base / PER_FORK);
        this.markers = new AtomicLongArray(partitions);
        this.keys = keys;
    }

    static boolean isMarker(long number) {
        return number >= FIRST_MARKER;
    }

    static Marker markerOf(long number) {
        return new Marker((int) ((number - FIRST_MARKER) % MARKER_STEP), (number - FIRST_MARKER) / MARKER_STEP);
    }

    void made(long seq) {
        highest.setOpaque(seq);
    }

    long nextMarker(int partition) {
        return FIRST_MARKER + markers.getAndIncrement(partition) * MARKER_STEP + partition;
    }

    /** For one of several senders, each of which counts its markers from another number, so that no input comes twice. */
    public void countMarkersFrom(long first) {
        IntStream.range(0, markers.length()).forEach(partition -> markers.set(partition, first));
        alone = false;
    }

    /** For any thread, as are all that follow. */
    public long markersMade(int partition) {
        return markers.get(partition);
    }

    /** Nothing unless it is exactly the key of one of this fork's inputs. A key has one byte to a character. */
    public Optional<Answered> match(String key) {
        return find(key, number -> key.equals(keys.apply(number)));
    }

    /** The first input whose number stands anywhere in a text, such as an error record. */
    public Optional<Answered> mentionedIn(String text) {
        return find(text, number -> isMarker(number) || number < FAR_AHEAD + 2 * highest.get());
    }

    private Optional<Answered> find(String text, LongPredicate accepted) {
        for (int at = text.indexOf(mark);
                at >= 0 && at + Template.ID_DIGITS <= text.length();
                at = text.indexOf(mark, at + 1)) {
            String digits = text.substring(at, at + Template.ID_DIGITS);
            if (digits.chars().allMatch(digit -> digit >= '0' && digit <= '9')) {
                long number = Long.parseLong(digits) - base;
                if (accepted.test(number)) {
                    return answered(number);
                }
            }
        }
        return Optional.empty();
    }

    private Optional<Answered> answered(long number) {
        if (!isMarker(number)) {
            return Optional.of(new Message(number));
        }
        Marker marker = markerOf(number);
        return marker.partition() < markers.length() && (!alone || marker.count() < markers.get(marker.partition()))
                ? Optional.of(marker)
                : Optional.empty();
    }

    /** That of the first marker, to show beside a key that is wrong. */
    public String exampleKey() {
        return keys.apply(FIRST_MARKER);
    }

    /** As it stands in the message. */
    public String idOf(long seq) {
        return Long.toString(base + seq);
    }
}
