package bench.api;

/** What a job does. An engine gets only those that its descriptor lists. */
public enum Workload {
    /** Receive each record. Used for latency and for consuming throughput. */
    READ,
    /** Receive each record, and write its {@link Age} to the output topic. */
    PIPELINE,
    /** Send the {@link Feed} to the topic. */
    PRODUCE
}
