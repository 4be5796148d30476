package bench.core.ledger;

/** Takes the commits of a topic, as its brokers report them. */
public interface CommitBook {
    void committed(int partition, long highWatermark, long atMicros);

    /** The reports were interrupted, so a message that was on its way at this time may have been committed earlier than it seems. */
    default void commitsInterrupted(long atMicros) {}

    /** For a topic whose partitions follow those of others. */
    default CommitBook numberedFrom(int first) {
        CommitBook all = this;
        return new CommitBook() {
            @Override
            public void committed(int partition, long highWatermark, long atMicros) {
                all.committed(first + partition, highWatermark, atMicros);
            }

            @Override
            public void commitsInterrupted(long atMicros) {
                all.commitsInterrupted(atMicros);
            }
        };
    }
}
