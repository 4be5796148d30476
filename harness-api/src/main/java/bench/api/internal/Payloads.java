package bench.api.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import bench.api.Age;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Writes the JSON of each message. The body is written first and the time stamped in afterwards, so that
 * {@code sent} can be taken just before the send. For one thread.
 */
public final class Payloads {
    /** Room for the longest seq and the longest names. Smaller messages all go without a person. */
    public static final int MIN_BYTES_WITH_PERSON = 131;
    /** What is put around a user's document, with a seq of seven digits. */
    public static final int ENVELOPE_BYTES = 68;

    private static final byte[] SENT = ",\"sent\":".getBytes(US_ASCII);
    private static final byte[] SEQ = ",\"seq\":".getBytes(US_ASCII);
    private static final byte[] TEXT = ",\"text\":\"".getBytes(US_ASCII);
    private static final byte[] DOCUMENT = ",\"document\":".getBytes(US_ASCII);
    private static final byte[] EVENT_TIME = "{\"time\":".getBytes(US_ASCII);
    private static final int EVENT_TIME_DIGITS = 13;
    private static final int TIME_DIGITS = 16;
    private static final int MARKER_BYTES = 200;

    private final byte[] head;
    private final List<byte[]> documents;
    private final Vocabulary vocabulary;
    private final SplittableRandom random;
    private byte[] buffer;
    private final byte @Nullable [] key;
    private int person;
    private long day = -1;
    private int dayAsNumber;
    private int eventTimeAt;

    /** Sends the documents in turn, or if there are none, generated content of exactly this size. */
    public Payloads(String run, int messageBytes, List<byte[]> documents, int keyBytes, long seed) {
        byte[] prefix = LinkedProbes.prefix(run);
        this.head = Arrays.copyOf(prefix, prefix.length + SENT.length + TIME_DIGITS + SEQ.length);
        put(SEQ, head, put(SENT, head, prefix.length) + TIME_DIGITS);
        this.documents = documents;
        this.vocabulary = new Vocabulary(seed);
        this.random = new SplittableRandom(seed);
        this.buffer = new byte[messageBytes];
        this.key = keyBytes == 0 ? null : new byte[keyBytes];
    }

    /** For the generated messages from now on. */
    public void resize(int messageBytes) {
        buffer = messageBytes == buffer.length ? buffer : new byte[messageBytes];
    }

    /** A generated message with more text, if it is shorter than this. */
    public byte[] lengthened(byte[] value, int bytes) {
        if (value.length >= bytes) {
            return value;
        }
        byte[] longer = Arrays.copyOf(value, bytes);
        if (!new String(value, US_ASCII).contains(new String(TEXT, US_ASCII))) {
            return pad(longer, value.length - 1, random);
        }
        fillWithProse(longer, value.length - 2, bytes - 2, random);
        System.arraycopy(value, value.length - 2, longer, bytes - 2, 2);
        return longer;
    }

    /** The array may be the same on the next call; Kafka's producer has copied it by then. */
    public byte[] value(long seq) {
        return value(seq, seq);
    }

    /** For a {@code seq} that does not count the sends, and so cannot give the documents their turns. */
    public byte[] value(long seq, long turn) {
        if (documents.isEmpty()) {
            return generate(buffer, putNumber(seq, buffer, put(head, buffer, 0)), random);
        }
        byte[] document = documents.get((int) (turn % documents.size()));
        byte[] value = new byte[head.length + digits(seq) + DOCUMENT.length + document.length + 1];
        value[put(document, value, put(DOCUMENT, value, putNumber(seq, value, put(head, value, 0))))] = '}';
        return value;
    }

    /** A message with the document of an {@link bench.api.Event}, whose time is yet to be stamped. Markers draw nothing from the seed. */
    public byte[] event(long seq, long eventKey, int sides) {
        byte[] value = seq < 0 ? new byte[MARKER_BYTES] : buffer;
        int afterSeq = put(Long.toString(seq).getBytes(US_ASCII), value, put(head, value, 0));
        eventTimeAt = put(EVENT_TIME, value, put(DOCUMENT, value, afterSeq));
        byte[] rest = (",\"key\":" + eventKey + ",\"sides\":" + sides + "}").getBytes(US_ASCII);
        return pad(
                value, put(rest, value, eventTimeAt + EVENT_TIME_DIGITS), seq < 0 ? new SplittableRandom(0) : random);
    }

    /** For the event that was made last. */
    public void stampEventTime(byte[] value, long eventMillis) {
        Arrays.fill(value, eventTimeAt, eventTimeAt + EVENT_TIME_DIGITS, (byte) ' ');
        putNumber(eventMillis, value, eventTimeAt);
    }

    public static int partitionOf(long seq, int partitions) {
        return (int) (seq % partitions);
    }

    /** A message with {@code seq} -1. It draws nothing from the seed, as the number of markers varies. */
    public byte[] marker() {
        return marker(0);
    }

    /** For one of several topics, counted from 0, which its {@code seq} is less by. */
    public byte[] marker(int topic) {
        byte[] value = new byte[MARKER_BYTES];
        return generate(
                value,
                put(Integer.toString(-1 - topic).getBytes(US_ASCII), value, put(head, value, 0)),
                new SplittableRandom(0));
    }

    public byte @Nullable [] key() {
        if (key != null) {
            fillWithProse(key, 0, key.length, random);
        }
        return key;
    }

    /** A name and an age as one number, for checking an output without keeping its input. */
    public static long answer(String name, int age) {
        return (long) name.hashCode() << 31 ^ age;
    }

    /** What a pipeline must make of the last value. Worked out in another way than {@link Age#of}, so that it checks that too. */
    public long expectedAnswer(long sentMicros) {
        if (day != TimeUnit.MICROSECONDS.toDays(sentMicros)) {
            day = TimeUnit.MICROSECONDS.toDays(sentMicros);
            dayAsNumber = Vocabulary.number(LocalDate.ofEpochDay(day));
        }
        return answer(vocabulary.names[person], (dayAsNumber - vocabulary.birthDates[person]) / 10_000);
    }

    public void stamp(byte[] value, long sentMicros) {
        int start = head.length - SEQ.length - TIME_DIGITS;
        Arrays.fill(value, start, start + TIME_DIGITS, (byte) ' ');
        putNumber(sentMicros, value, start);
    }

    private byte[] generate(byte[] value, int from, SplittableRandom source) {
        int at = from;
        if (value.length >= MIN_BYTES_WITH_PERSON) {
            person = source.nextInt(vocabulary.people.length);
            at = put(vocabulary.people[person], value, at);
        }
        return pad(value, at, source);
    }

    private byte[] pad(byte[] value, int at, SplittableRandom source) {
        int end = value.length - 1;
        if (end - at > TEXT.length) {
            fillWithProse(value, put(TEXT, value, at), end - 1, source);
            value[end - 1] = '"';
        } else {
            Arrays.fill(value, at, end, (byte) ' ');
        }
        value[end] = '}';
        return value;
    }

    private void fillWithProse(byte[] target, int from, int to, SplittableRandom source) {
        for (int at = from; at < to; ) {
            int length = Math.min(to - at, 4096);
            System.arraycopy(vocabulary.prose, source.nextInt(vocabulary.prose.length - length), target, at, length);
            at += length;
        }
    }

    private static int put(byte[] bytes, byte[] target, int at) {
        System.arraycopy(bytes, 0, target, at, bytes.length);
        return at + bytes.length;
    }

    private static int putNumber(long number, byte[] target, int at) {
        int end = at + digits(number);
        long rest = number;
        for (int i = end - 1; i >= at; i--, rest /= 10) {
            target[i] = (byte) ('0' + rest % 10);
        }
        return end;
    }

    private static int digits(long number) {
        int digits = 1;
        for (long limit = 10; digits < 18 && number >= limit; limit *= 10) {
            digits++;
        }
        return digits;
    }
}
