package bench.api;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** What an engine is asked to do. Thread-safe. Not serializable: give tasks {@link #probes()} instead. */
public interface Job {
    Workload workload();

    /** The topic to read, or for {@link Workload#PRODUCE} to write. */
    String topic();

    /** Of each topic. */
    int partitions();

    /** Only an engine that offers {@code topics} gets more than {@link #topic}, which is the first. It tells its probe each partition's own number. */
    default List<String> topics() {
        return List.of(topic());
    }

    /** The partitions that one of the readers owns, in all the {@link #topics}. Takes what makes one from its topic and its number. */
    default <P> List<P> partitionsOf(int reader, BiFunction<String, Integer, P> partition) {
        List<String> topics = topics();
        return IntStream.range(0, topics.size() * partitions())
                .filter(number -> number % parallelism() == reader)
                .mapToObj(number -> partition.apply(topics.get(number / partitions()), number % partitions()))
                .toList();
    }

    /** Whether to start at the topic's end, and not at its beginning: it is the user's, and full of other records. */
    boolean startsAtEnd();

    /** Nothing if the job is to run in this JVM. */
    Optional<RemoteCluster> cluster();

    /** The number of reader tasks; at most the number of partitions, except in a share group. */
    int parallelism();

    /** The consumer group to use. No other group may be created, as only this one is removed afterwards. */
    String groupId();

    /** A name that no other job has had, to begin transactional ids with. */
    String uniqueName();

    /** For a workload that {@link Workload#hasOutputs has outputs}. */
    String outputTopic();

    /** Whether a pipeline must deliver exactly once, and not just at least once. */
    boolean exactlyOnce();

    OffsetCommit offsetCommit();

    /** For {@link Workload#PRODUCE}. Ask once. */
    Feed feed();

    /** The client properties with the user's settings for the job's own producer on top. */
    Map<String, String> producerProperties();

    /** How to reach the cluster: what every Kafka client needs. */
    Map<String, String> clientProperties();

    /** The client properties with the user's consumer settings on top, and the {@code group.protocol} of a consumer group. */
    Map<String, String> consumerProperties();

    /**
     * For one of the readers, counted from 0. A {@code group.instance.id} is that of the process in
     * {@link #consumerProperties()}, and that of this reader here. Both are the same after a restart.
     */
    default Map<String, String> consumerProperties(int reader) {
        Map<String, String> properties = new HashMap<>(consumerProperties());
        properties.computeIfPresent("group.instance.id", (key, id) -> id + "-" + (reader + 1));
        return properties;
    }

    /** The user's settings for the framework itself. Honour each, or throw {@link RefusedSetting}. */
    Map<String, String> engineProperties();

    /** An empty folder for state and checkpoints, removed afterwards. */
    Path workDir();

    ProbeHandle probes();

    /** How long {@link Engine#start} may take. An engine that gives up sooner can say why. */
    Duration startTimeout();

    /** Ends the run as invalid, with this cause. */
    void fail(Throwable cause);

    Subscription subscription();

    /**
     * Whether the job must get through faults, or shares its work with other processes. It should then retry and keep its place
     * as its framework's users would. One that is started again gets the same {@link #workDir}, group and {@link #uniqueName}.
     */
    boolean recovers();

    /** {@link #startsAtEnd} as a value of {@code auto.offset.reset}. */
    default String offsetReset() {
        return startsAtEnd() ? "latest" : "earliest";
    }

    /** The partitions that one of the readers owns, for engines that assign partitions themselves. */
    default List<Integer> partitionsOf(int reader) {
        return IntStream.range(0, partitions())
                .filter(p -> p % parallelism() == reader)
                .boxed()
                .toList();
    }

    /** The length of a window, or the most by which the two sides of a join lie apart in event time. */
    Duration window();

    /** The ballast that a stateful job is to keep with each {@link Counter}, or with each {@link Event} of a join. */
    int stateBytes();

    /** Whether state is to be kept in RocksDB, and not on the heap. */
    boolean rocksDb();

    /** Of the input topic, and so of any topic that the framework makes. Begin the names of those with {@link #groupId}. */
    int replicas();
}
