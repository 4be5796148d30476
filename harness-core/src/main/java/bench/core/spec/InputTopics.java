package bench.core.spec;

import java.util.List;

/**
 * A fork's input topics. The ledger and the results number their partitions through, one topic after another.
 *
 * @param partitionsEach the same for all, as a join needs
 */
public record InputTopics(List<String> names, int partitionsEach) {
    public int partitions() {
        return names.size() * partitionsEach;
    }

    /** The place among the names. */
    public int topicOf(int number) {
        return number / partitionsEach;
    }

    public String nameOf(int number) {
        return names.get(topicOf(number));
    }

    /** Below zero for any other topic. */
    public int numberOf(String topic, int partition) {
        int index = names.indexOf(topic);
        return index < 0 || partition >= partitionsEach ? -1 : index * partitionsEach + partition;
    }
}
