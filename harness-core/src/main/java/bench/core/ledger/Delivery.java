package bench.core.ledger;

/** A view of the instants of one message in one group, in epoch microseconds. It is moved from one to the next: keep no reference. */
public final class Delivery {
    public static final long UNKNOWN = Long.MIN_VALUE;

    /** In place of the answer, for an input whose only output is in a dead-letter topic. */
    static final long DEAD_LETTER = Long.MIN_VALUE + 1;

    public static final long ACKED = 1;
    public static final long FAILED = 2;

    /** What is kept of a message. */
    public enum Field {
        PARTITION,
        OFFSET,
        DUE,
        SENT,
        APPEND_MILLIS,
        COMMIT,
        ACK,
        READ,
        /** The broker's timestamp on the job's output. */
        OUTPUT_MILLIS,
        SEEN,
        /** What the output must say; unknown if it owes none. */
        ANSWER,
        /** The engine's first read in this partition after the commit: of this message, or of one ahead of it. */
        FETCHED,
        /** Whether the send was acked or failed, once that is known. */
        OUTCOME
    }

    static final int WIDTH = Field.values().length;

    private final int groups;
    private long[] page = new long[0];
    private int at;
    private long number;

    Delivery(int groups) {
        this.groups = groups;
    }

    Delivery moveTo(long newNumber, long[] newPage, int row) {
        number = newNumber;
        page = newPage;
        at = row * WIDTH;
        return this;
    }

    long number() {
        return number;
    }

    public long seq() {
        return number / groups;
    }

    /** Counts from 0. */
    public int group() {
        return (int) (number % groups);
    }

    public int groups() {
        return groups;
    }

    /** Its place among the partitions of all groups. */
    int lane() {
        return partition() * groups + group();
    }

    @SuppressWarnings("EnumOrdinal") // A column of a page, never stored.
    public long get(Field field) {
        return page[at + field.ordinal()];
    }

    public boolean has(Field field) {
        return get(field) != UNKNOWN;
    }

    /** Whether the job gave it up. Its output is then in none of the spans. */
    public boolean deadLettered() {
        return get(Field.ANSWER) == DEAD_LETTER;
    }

    public int partition() {
        return (int) get(Field.PARTITION);
    }

    @SuppressWarnings("EnumOrdinal")
    public void set(Field field, long value) {
        page[at + field.ordinal()] = value;
    }
}
