package bench.core.ledger.distributed;

import static java.util.Objects.requireNonNullElse;

import bench.core.summary.Count;
import bench.core.summary.Tally;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** A worker's open seconds. An event that comes after its second has been sent goes into the oldest one that is left. */
public final class OpenSeconds {
    static final long SECOND_MICROS = 1_000_000;
    /** An engine ships its samples ten times a second, and its worker looks as often. */
    private static final long GRACE_MICROS = 400_000;

    /** One second. */
    record Open(long second, Tally measured, Tally other) {
        Open(long second) {
            this(second, new Tally(), new Tally());
        }
    }

    private final Map<Long, Open> open = new HashMap<>();
    /** The messages sent or read in each closed second. */
    private final NavigableMap<Long, Long> handled = new TreeMap<>();

    private long oldest;
    private Open latest = new Open(Long.MIN_VALUE);

    public OpenSeconds(long firstSecond) {
        oldest = firstSecond;
    }

    Tally at(long micros, boolean measured) {
        long second = Math.max(oldest, Math.floorDiv(micros, SECOND_MICROS));
        if (latest.second() != second) {
            latest = open.computeIfAbsent(second, Open::new);
        }
        return measured ? latest.measured() : latest.other();
    }

    /** The oldest second, if it is over. Each comes once and in turn, also one in which nothing happened. */
    public Optional<SecondSummary> close(long nowMicros) {
        if (nowMicros < (oldest + 1) * SECOND_MICROS + GRACE_MICROS) {
            return Optional.empty();
        }
        Open closing = requireNonNullElse(open.remove(oldest), new Open(oldest));
        Tally measured = closing.measured();
        Tally other = closing.other();
        long sent = measured.get(Count.SENT) + other.get(Count.SENT);
        handled.merge(oldest, Math.max(sent, measured.get(Count.READ) + other.get(Count.READ)), Long::sum);
        return Optional.of(new SecondSummary(oldest++, measured.packed(), other.packed()));
    }

    /** For a worker whose messages are counted by the others. */
    public void noteHandled(long atMicros, long messages) {
        handled.merge(Math.floorDiv(atMicros, SECOND_MICROS), messages, Long::sum);
    }

    /** Between two whole seconds that are closed. */
    public long handled(long fromMicros, long toMicros) {
        return handled.subMap(fromMicros / SECOND_MICROS, toMicros / SECOND_MICROS).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }
}
