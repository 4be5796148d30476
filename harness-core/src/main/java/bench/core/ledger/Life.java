package bench.core.ledger;

/** A view of one message's instants, in epoch microseconds. It is moved from message to message: keep no reference. */
public final class Life {
    public static final long UNKNOWN = Long.MIN_VALUE;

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
        /** What the output must say. */
        ANSWER,
        /** The engine's first read in this partition after the commit: of this message, or of one ahead of it. */
        FETCHED,
        /** One of the ledger's outcomes of a send, once it is known. */
        OUTCOME
    }

    static final int WIDTH = Field.values().length;

    private long[] page = new long[0];
    private int at;
    private long seq;

    Life moveTo(long newSeq, long[] newPage, int row) {
        seq = newSeq;
        page = newPage;
        at = row * WIDTH;
        return this;
    }

    public long seq() {
        return seq;
    }

    @SuppressWarnings("EnumOrdinal") // A column of a page, never stored.
    public long get(Field field) {
        return page[at + field.ordinal()];
    }

    public boolean has(Field field) {
        return get(field) != UNKNOWN;
    }

    int partition() {
        return (int) get(Field.PARTITION);
    }

    @SuppressWarnings("EnumOrdinal")
    void set(Field field, long value) {
        page[at + field.ordinal()] = value;
    }
}
