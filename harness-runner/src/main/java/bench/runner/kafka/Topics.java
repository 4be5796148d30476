package bench.runner.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import bench.api.Subscription;
import bench.api.internal.ChildJob;
import bench.core.UsageError;
import bench.core.spec.ClusterSpec;
import bench.core.spec.TopicSpec;
import bench.runner.process.Supervisor;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.jspecify.annotations.Nullable;

/** One fork's topics and groups. Those that it makes share a unique name, and closing removes those and nothing else. */
public final class Topics implements AutoCloseable {
    /** A topic as the cluster has it. */
    public record Topic(String name, int partitions, int replicas, boolean appendTimes) {
        static Topic of(TopicDescription description, boolean appendTimes) {
            List<TopicPartitionInfo> partitions = description.partitions();
            int replicas = partitions.get(0).replicas().size();
            return new Topic(description.name(), partitions.size(), replicas, appendTimes);
        }
    }

    private final Cluster cluster;
    private final Supervisor supervisor;
    private final TopicSpec spec;
    private final ClusterView view;
    private final String run = HexFormat.of().toHexDigits(new SecureRandom().nextInt());
    private final String name;
    private final TopicCreator creator;
    private @Nullable BorrowedGroup borrowed;

    public Topics(Cluster cluster, Supervisor supervisor, TopicSpec spec, ClusterSpec where) {
        this.cluster = cluster;
        this.supervisor = supervisor;
        this.spec = spec;
        this.name = spec.namePrefix() + UUID.randomUUID();
        this.view = new ClusterView(cluster, supervisor, where.startTimeout());
        this.creator = new TopicCreator(
                view,
                supervisor,
                spec,
                where.brokers(),
                cluster.process().isPresent()
                        ? OptionalLong.of(new Disk(where.brokers(), spec).segmentBytes())
                        : OptionalLong.empty());
    }

    public String name() {
        return name;
    }

    /** The mark on this fork's records. */
    public String run() {
        return run;
    }

    public String group() {
        return spec.group().orElse(name);
    }

    public GroupDescriber describer(Subscription subscription) {
        int groups = spec.groups();
        List<String> names = IntStream.range(0, groups)
                .mapToObj(index -> ChildJob.nameOfGroup(group(), index, groups))
                .toList();
        return new GroupDescriber(view, names, subscription);
    }

    /** Readies the user's group, if there is one, for an engine. Closing gives it back. */
    public void borrowGroup(boolean engineStartsAtItsOffsets) {
        if (spec.group().isPresent()) {
            var partitions = borrowedPartitions();
            borrowed = new BorrowedGroup(view, supervisor.progress()::warn, group(), partitions);
            if (engineStartsAtItsOffsets) {
                borrowed.moveToEnd();
            }
        }
    }

    /** A job of the user's takes no order to start at the end of an existing topic, but its new group can be put there. */
    public void startGroupAtEnd() {
        if (spec.borrowed().isPresent()) {
            BorrowedGroup.moveToEnd(view, group(), borrowedPartitions());
        }
    }

    private List<TopicPartition> borrowedPartitions() {
        return spec.borrowedInputs().stream()
                .flatMap(topic -> view.partitionsOf("--topic", topic).stream())
                .toList();
    }

    /** Of its first partition, as clients are told it; nothing while there is none. */
    public Future<Optional<InetSocketAddress>> addressOfLeader(Topic topic) {
        return view.admin
                .describeTopics(List.of(topic.name()))
                .allTopicNames()
                .thenApply(topics -> Optional.ofNullable(requireNonNull(topics.get(topic.name()))
                                .partitions()
                                .get(0)
                                .leader())
                        .filter(node -> !node.isEmpty())
                        .map(node -> InetSocketAddress.createUnresolved(node.host(), node.port())));
    }

    /** For what a job does on the cluster beyond what it was told. */
    public JobTraces traces() {
        return new JobTraces(cluster, view, spec, group());
    }

    /** Whether anyone has fetched from the topic. A cluster that does not tell is asked whether the group has members. */
    public boolean wasRead(Topic topic) {
        return cluster.hasServed(topic).orElseGet(() -> view.hasMembers(group()));
    }

    /** The user's topic if there is one, and else a new one, under the user's name if there is one. */
    public Topic input() {
        return inputs().get(0);
    }

    /** The same for each of several. */
    public List<Topic> inputs() {
        List<Topic> inputs = spec.named().inputs().isEmpty() && spec.inputs() > 1
                ? creator.createMany(name)
                : named("--topic", spec.named().inputs(), "");
        if (inputs.stream().map(Topic::partitions).distinct().count() > 1) {
            throw UsageError.must(
                    "Each --topic",
                    "have as many partitions as the others",
                    inputs.stream()
                            .map(own -> own.partitions() + " in " + own.name())
                            .collect(joining(", ")));
        }
        return inputs;
    }

    public List<Topic> outputs() {
        return named("--output-topic", spec.named().outputs(), "-out");
    }

    private List<Topic> named(String flag, List<String> names, String suffix) {
        return names.isEmpty() ? List.of(createTopic(suffix, spec.partitions())) : named(flag, names);
    }

    /** Those of the user's cluster, or on a broker of ours, new ones under these names. */
    public List<Topic> named(String flag, List<String> names) {
        return names.stream()
                .map(topic -> spec.existing()
                        ? Topic.of(view.describe(flag, topic), false)
                        : creator.create(topic, spec.partitions()))
                .toList();
    }

    /** Makes the compacted topics, and returns once they have all these records. */
    public void preload(Stream<ProducerRecord<byte[], byte[]>> records) {
        if (!spec.named().tables().isEmpty()) {
            spec.named().tables().forEach(table -> creator.create(table, spec.partitions()));
            Senders.sendAll(cluster, records, supervisor, view.deadline);
        }
    }

    public Topic createTopic(String suffix, int partitions) {
        return creator.create(name + suffix, partitions);
    }

    /** A check that bounds our own broker's disk: it deletes what has been accounted for, a segment's worth at a time. */
    public Runnable trimmer(Topic topic, long recordBytes, IntToLongFunction doneOffset) {
        if (creator.segmentBytes.isEmpty()) {
            return () -> {};
        }
        long recordsPerSegment = creator.segmentBytes.getAsLong() / recordBytes;
        long[] trimmed = new long[topic.partitions()];
        return () -> {
            for (int partition = 0; partition < trimmed.length; partition++) {
                long offset = doneOffset.applyAsLong(partition);
                // Half a segment, so that a segment goes soon after its last record is read.
                if (offset - trimmed[partition] > recordsPerSegment / 2) {
                    trimmed[partition] = offset;
                    var before = RecordsToDelete.beforeOffset(offset);
                    view.admin.deleteRecords(Map.of(new TopicPartition(topic.name(), partition), before));
                }
            }
        };
    }

    /** The sum over the topic's partitions, for this fork's group. */
    public long committedOffsets(Topic topic) {
        return view.offsets(group(), partition -> partition.topic().equals(topic.name())).values().stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    /** Every client must be closed by now, or it could make a topic or a group again. */
    @Override
    public void close() {
        try (view) {
            if (cluster.healthy()) {
                ClusterCleanup cleanup =
                        new ClusterCleanup(view.admin, cluster.shared() ? supervisor.progress()::warn : leftOver -> {});
                if (!spec.named().outputs().isEmpty() && spec.transactional()) {
                    cleanup.abortTransactions(name);
                }
                // First, since a share group cannot be removed while its topic is going.
                if (cluster.shared()) {
                    cleanup.removeGroups(name);
                }
                cleanup.removeTopics(creator.created());
                if (spec.internalTopics()) {
                    cleanup.removeTopicsOfEngine(name);
                }
                if (borrowed != null) {
                    borrowed.giveBack(supervisor);
                }
            }
        }
    }
}
