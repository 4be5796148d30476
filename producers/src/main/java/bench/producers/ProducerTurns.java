package bench.producers;

import org.apache.commons.numbers.core.ArithmeticUtils;

/**
 * Which producer sends what. A producer's first send to a topic waits for that topic's metadata, so each of several topics
 * keeps to its own producers, which its markers have been through.
 */
final class ProducerTurns {
    private final int producers;
    private final int partitions;
    private final int topics;

    /** The sends after which a producer would meet the same partition again. */
    private final long rotation;

    private final long[] sentTo;

    /** Takes the partitions of all topics together. */
    ProducerTurns(int producers, int partitions, int topics) {
        this.producers = producers;
        this.partitions = partitions;
        this.topics = topics;
        this.rotation = ArithmeticUtils.lcm((long) producers, partitions);
        this.sentTo = new long[topics];
    }

    /** In one topic, the shift after each rotation lets every producer write to every partition. */
    int next(long seq, int partition) {
        if (topics == 1) {
            return (int) ((seq + seq / rotation) % producers);
        }
        int topic = partition / (partitions / topics);
        return ofTopic(topic, sentTo[topic]++);
    }

    private int ofTopic(int topic, long turn) {
        int own = Math.max(1, (producers - topic + topics - 1) / topics);
        return (int) ((topic + turn % own * topics) % producers);
    }

    /** As many markers as there are producers or partitions go through each of both. */
    int ofMarker(int index) {
        return ofTopic(index % topics, index / topics);
    }

    int partitionOfMarker(int index) {
        int each = partitions / topics;
        return index % topics * each + index / topics % each;
    }
}
