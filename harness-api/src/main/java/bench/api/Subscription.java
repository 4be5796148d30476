package bench.api;

import java.util.Locale;

/** How a job's readers come by their partitions. An engine gets only those that its descriptor lists. */
public enum Subscription {
    /** Each takes its own, and joins no group. */
    ASSIGN,
    /** A consumer group under the protocol in which a member computes the assignment. */
    CLASSIC,
    /** A consumer group under KIP-848, in which the broker does. */
    CONSUMER,
    /** A Kafka Streams group under KIP-1071. */
    STREAMS,
    /** A share group (KIP-932), whose readers share partitions. */
    SHARE;

    /** As options, descriptors and {@code group.protocol} spell it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
