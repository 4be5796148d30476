package bench.core.result;

/** The instants in a message's life. */
public enum Moment {
    DUE,
    SENT,
    APPEND,
    COMMIT,
    ACK,
    READ,
    OUTPUT,
    SEEN,
    /** An observed job's input reaches bench. */
    ARRIVAL
}
