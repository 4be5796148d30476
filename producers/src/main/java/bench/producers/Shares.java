package bench.producers;

import java.util.Comparator;
import java.util.stream.IntStream;

/** Deals messages out among topics by their weights, as evenly as can be. */
final class Shares {
    private final int[] weights;
    private final int[] topics;
    private final int[] ranks;

    Shares(int[] weights) {
        this.weights = weights;
        int total = IntStream.of(weights).sum();
        topics = new int[total];
        ranks = new int[total];
        int[] dealt = new int[weights.length];
        for (int turn = 0; turn < total; turn++) {
            int next = IntStream.range(0, weights.length)
                    .boxed()
                    .min(Comparator.comparingDouble(topic -> (dealt[topic] + 0.5) / weights[topic]))
                    .orElseThrow();
            topics[turn] = next;
            ranks[turn] = dealt[next]++;
        }
    }

    int total() {
        return topics.length;
    }

    int topicOf(long seq) {
        return topics[(int) (seq % topics.length)];
    }

    /** How many messages its topic has had before it. */
    long rankOf(long seq) {
        return seq / topics.length * weights[topicOf(seq)] + ranks[(int) (seq % topics.length)];
    }
}
