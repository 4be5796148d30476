package bench.core.spec;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A fork's input topics. The ledger and the results number their partitions through, one topic after another. */
public final class InputTopics {
    private final List<String> names;
    private final int partitionsEach;
    private final Map<String, Integer> places = new HashMap<>();

    /** All have the same number of partitions, as a join needs. */
    public InputTopics(List<String> names, int partitionsEach) {
        this.names = names;
        this.partitionsEach = partitionsEach;
        names.forEach(name -> places.put(name, places.size()));
    }

    public List<String> names() {
        return names;
    }

    public int partitionsEach() {
        return partitionsEach;
    }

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
        Integer place = places.get(topic);
        return place == null || partition >= partitionsEach ? -1 : place * partitionsEach + partition;
    }
}
