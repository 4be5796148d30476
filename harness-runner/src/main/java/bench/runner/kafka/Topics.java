package bench.runner.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import bench.api.Subscription;
import bench.api.internal.ChildJob;
import bench.core.UsageError;
import bench.core.result.Finding;
import bench.core.spec.ClusterSpec;
import bench.core.spec.TopicSpec;
import bench.runner.process.Supervisor;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** One fork's topics and groups. Those that it makes share a unique name, and closing removes those and nothing else. */
public final class Topics implements AutoCloseable {
    /** A topic as the cluster has it. */
    public record Topic(String name, int partitions, int replicas, boolean appendTimes) {}

    private static final int BATCH_PARTITIONS = 1000;

    private final Cluster cluster;
    private final Supervisor supervisor;
    private final TopicSpec spec;
    private final ClusterView view;
    private final String run = HexFormat.of().toHexDigits(new SecureRandom().nextInt());
    private final String name;
    /** Where the disk is ours to keep small. It is set for each topic, since a broker serves many scenarios. */
    private final OptionalLong segmentBytes;

    private final List<String> created = new ArrayList<>();
    private @Nullable BorrowedGroup borrowed;

    public Topics(Cluster cluster, Supervisor supervisor, TopicSpec spec, ClusterSpec where) {
        this.cluster = cluster;
        this.supervisor = supervisor;
        this.spec = spec;
        this.name = spec.namePrefix() + UUID.randomUUID();
        this.segmentBytes = cluster.process().isPresent()
                ? OptionalLong.of(new Disk(where.brokers(), spec).segmentBytes())
                : OptionalLong.empty();
        this.view = new ClusterView(cluster, supervisor, where.startTimeout());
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
                ? createMany()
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

    /** The first shows which settings the cluster takes. The others follow in batches, which a controller limits. */
    private List<Topic> createMany() {
        Topic first = createTopic("-1", spec.partitions());
        List<String> rest = IntStream.rangeClosed(2, spec.inputs())
                .mapToObj(number -> name + "-" + number)
                .toList();
        int each = Math.max(1, BATCH_PARTITIONS / spec.partitions());
        for (int from = 0; from < rest.size(); from += each) {
            List<String> batch = rest.subList(from, Math.min(rest.size(), from + each));
            try {
                var unused = create(batch, spec.partitions(), first.appendTimes() ? ownConfig() : spec.properties());
            } catch (ExecutionException e) {
                throw view.cannot("create the topic " + batch.get(0) + " and those after it", e);
            }
        }
        return Stream.concat(
                        Stream.of(first),
                        rest.stream()
                                .map(topic ->
                                        new Topic(topic, first.partitions(), first.replicas(), first.appendTimes())))
                .toList();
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
                        ? topicOf(view.describe(flag, topic), false)
                        : createNamed(topic, spec.partitions()))
                .toList();
    }

    /** Makes the compacted topics, and returns once they have all these records. */
    public void preload(Stream<ProducerRecord<byte[], byte[]>> records) {
        if (!spec.named().tables().isEmpty()) {
            spec.named().tables().forEach(table -> createNamed(table, spec.partitions()));
            Senders.sendAll(cluster, records, supervisor, view.deadline);
        }
    }

    public Topic createTopic(String suffix, int partitions) {
        return createNamed(name + suffix, partitions);
    }

    private Map<String, String> ownConfig() {
        Map<String, String> config = new HashMap<>(Map.of(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime"));
        segmentBytes.ifPresent(bytes -> config.put(TopicConfig.SEGMENT_BYTES_CONFIG, Long.toString(bytes)));
        config.putAll(spec.properties());
        return config;
    }

    private Topic createNamed(String topic, int partitions) {
        Map<String, String> asked = spec.properties();
        Map<String, String> config = ownConfig();
        if (spec.named().tables().contains(topic)) {
            config.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
        }
        try {
            try {
                return create(List.of(topic), partitions, config);
            } catch (ExecutionException e) {
                // A managed cluster may allow no topic settings at all.
                if (!(e.getCause() instanceof PolicyViolationException
                                || e.getCause() instanceof InvalidConfigurationException)
                        || e.getCause() instanceof AuthorizationException
                        || config.equals(asked)) {
                    throw e;
                }
                return create(List.of(topic), partitions, asked);
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof InvalidReplicationFactorException refusal) {
                throw new UsageError("--replicas was refused by the cluster: " + refusal.getMessage());
            } else if (e.getCause() instanceof InvalidConfigurationException refusal
                    && !(refusal instanceof AuthorizationException)
                    && !asked.isEmpty()) {
                throw new UsageError("--topic-property was refused by the cluster: " + refusal.getMessage());
            }
            throw view.cannot("create the topic " + topic, e);
        }
    }

    /** Returns the last. */
    private Topic create(List<String> topics, int partitions, Map<String, String> config) throws ExecutionException {
        String topic = topics.get(topics.size() - 1);
        // Noted first: an interrupted request may still make the topic.
        created.addAll(topics);
        try {
            view.answer(view.admin
                    .createTopics(topics.stream()
                            .map(each -> new NewTopic(
                                            each,
                                            Optional.of(partitions),
                                            spec.replicas().map(Integer::shortValue))
                                    .configs(config))
                            .toList())
                    .all());
        } catch (ExecutionException e) {
            // Nobody else has this name, so a topic that exists was made by a first try whose answer was lost.
            if (!(e.getCause() instanceof org.apache.kafka.common.errors.TopicExistsException)) {
                if (!(e.getCause() instanceof RetriableException) && topics.size() == 1) {
                    created.remove(topic);
                }
                throw e;
            }
        }
        // The controller has it; the broker that is asked next may not, yet, even after another has answered.
        List<TopicDescription> found = new ArrayList<>();
        if (!supervisor.within(
                view.deadline, () -> view.find(topic).map(found::add).isPresent())) {
            throw supervisor.failure(Finding.Kind.HUNG, "The new topic " + topic + " did not appear", ".");
        }
        return topicOf(found.get(0), "LogAppendTime".equals(config.get(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG)));
    }

    private static Topic topicOf(TopicDescription description, boolean appendTimes) {
        List<TopicPartitionInfo> partitions = description.partitions();
        int replicas = partitions.get(0).replicas().size();
        return new Topic(description.name(), partitions.size(), replicas, appendTimes);
    }

    /** A check that bounds our own broker's disk: it deletes what has been accounted for, a segment's worth at a time. */
    public Runnable trimmer(Topic topic, long recordBytes, IntToLongFunction doneOffset) {
        if (segmentBytes.isEmpty()) {
            return () -> {};
        }
        long recordsPerSegment = segmentBytes.getAsLong() / recordBytes;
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
                cleanup.removeTopics(created);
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
