package bench.api;

/** When a reading job commits its offsets. */
public enum OffsetCommit {
    /** Whatever the framework does by itself. */
    DEFAULT,
    NONE,
    /** At least once: after the records, several at a time. */
    BATCH,
    /** At most once: a commit is awaited before each record. */
    EACH
}
