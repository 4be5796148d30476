package bench.runner.kafka;

import bench.core.ledger.CommitBook;
import bench.runner.process.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A Kafka that is up. It stays up, and warm, across forks. */
public interface Cluster extends AutoCloseable {
    /** The fact that says why a broker of ours gives no commit times. */
    String NO_COMMITS = "commitHookMisfit";

    /** What any client needs in order to connect. */
    Map<String, String> clientProperties();

    /** For the result's environment. */
    Map<String, Object> facts();

    /** The broker's JVM, if it is our child. */
    default Optional<Node> process() {
        return Optional.empty();
    }

    /** Every JVM of ours that it consists of, by its role. */
    default Map<String, Node> processes() {
        return process().map(broker -> Map.of("broker", broker)).orElse(Map.of());
    }

    /** Nothing unless each broker has a JVM of its own. */
    default Optional<BrokerControl> control() {
        return Optional.empty();
    }

    default Optional<Zones> zones() {
        return Optional.empty();
    }

    default boolean reportsCommits() {
        return false;
    }

    /** Reports this topic's commits from now on, until what it returns is run. */
    default Runnable watchCommits(Topics.Topic topic, CommitBook listener) {
        return () -> {};
    }

    /** Whether it has served any record of the topic to a consumer; nothing if it does not tell. */
    default Optional<Boolean> hasServed(Topics.Topic topic) {
        return Optional.empty();
    }

    /** The topics that any client has asked it for, if it tells. */
    default List<String> askedTopics() {
        return List.of();
    }

    /** Whether another fork can use it. */
    default boolean healthy() {
        return true;
    }

    /** Whether it outlives the run, so that what cannot be removed is worth a warning. */
    default boolean shared() {
        return false;
    }

    @Override
    void close();
}
