package bench.runner.cluster;

import bench.api.internal.Causes;
import bench.core.UsageError;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.runner.Workshop;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntToLongFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** One fork's topics and groups. They share a unique name, and closing removes those and nothing else. */
public final class Lease implements AutoCloseable {

    private static final int CLEAN_UP_MILLIS = 8_000;

    /** A topic as the cluster made it. */
    public record Topic(String name, int partitions, int replicas, boolean appendTimes) {}

    private final Cluster cluster;
    private final Workshop workshop;
    private final Scenario scenario;
    private final ClusterView view;
    private final Admin admin;
    private final String run = HexFormat.of().toHexDigits(new SecureRandom().nextInt());
    private final String name = "bench-" + UUID.randomUUID();
    private final List<String> topics = new ArrayList<>();

    public Lease(Cluster cluster, Workshop workshop, Scenario scenario) {
        this.cluster = cluster;
        this.workshop = workshop;
        this.scenario = scenario;
        this.view = new ClusterView(cluster, workshop);
        this.admin = view.admin;
    }

    public String name() {
        return name;
    }

    /** The mark on this fork's records. */
    public String run() {
        return run;
    }

    public String group() {
        return name;
    }

    public Topic createTopic(String suffix) {
        Map<String, String> config = new HashMap<>(Map.of(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime"));
        config.putAll(scenario.get(Settings.TOPIC_PROPERTY));
        int partitions = scenario.get(Settings.PARTITIONS);
        NewTopic topic = new NewTopic(
                        name + suffix,
                        Optional.of(partitions),
                        scenario.find(Settings.REPLICAS).map(Integer::shortValue))
                .configs(config);
        try {
            view.answer(admin.describeCluster().nodes());
            // Noted first: an interrupted request may still make the topic.
            topics.add(topic.name());
            CreateTopicsResult created = admin.createTopics(List.of(topic));
            workshop.supervisor()
                    .get(created.all(), scenario.get(Settings.START_TIMEOUT), "The cluster at " + view.address());
            return new Topic(
                    topic.name(),
                    partitions,
                    view.answer(created.replicationFactor(topic.name())),
                    "LogAppendTime".equals(config.get(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG)));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof InvalidReplicationFactorException refusal) {
                throw new UsageError("--replicas was refused by the cluster: " + refusal.getMessage());
            } else if (e.getCause() instanceof InvalidConfigurationException refusal
                    && scenario.has(Settings.TOPIC_PROPERTY)) {
                throw new UsageError("--topic-property was refused by the cluster: " + refusal.getMessage());
            }
            throw view.cannot("create a topic", e);
        }
    }

    /** Nothing unless the broker is our own. */
    public Optional<Trimmer> trimmer(Topic topic, long recordBytes, IntToLongFunction readOffset) {
        return cluster.segmentBytes().stream()
                .mapToObj(
                        bytes -> new Trimmer(admin, topic.name(), topic.partitions(), bytes / recordBytes, readOffset))
                .findFirst();
    }

    /** The sum over the topic's partitions, for this lease's group. */
    public long committedOffsets(Topic topic) {
        try {
            return view
                    .answer(admin.listConsumerGroupOffsets(group()).partitionsToOffsetAndMetadata())
                    .entrySet()
                    .stream()
                    .filter(offset -> offset.getKey().topic().equals(topic.name()) && offset.getValue() != null)
                    .mapToLong(offset -> offset.getValue().offset())
                    .sum();
        } catch (ExecutionException e) {
            throw view.cannot("read the committed offsets", e);
        }
    }

    /** Every client must be closed by now, or it could make a topic or a group again. */
    @Override
    public void close() {
        if (view.reached() && cluster.healthy()) {
            admin.deleteTopics(topics)
                    .topicNameValues()
                    .forEach((topic, deleted) -> remove("topic " + topic, () -> finish(deleted)));
            if (cluster.shared()) {
                remove("the groups " + name + "*", () -> {
                    for (GroupListing group : finish(admin.listGroups().valid())) {
                        if (group.groupId().startsWith(name)) {
                            remove("group " + group.groupId(), () -> deleteGroup(group.groupId()));
                        }
                    }
                });
            }
        }
        view.close();
    }

    private void deleteGroup(String group) throws ExecutionException, InterruptedException, TimeoutException {
        try {
            finish(admin.deleteConsumerGroups(List.of(group)).all());
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof GroupNotEmptyException)) {
                throw e;
            }
            // A killed engine stays a member until its session times out.
            finish(admin.removeMembersFromConsumerGroup(group, new RemoveMembersFromConsumerGroupOptions())
                    .all());
            finish(admin.deleteConsumerGroups(List.of(group)).all());
        }
    }

    private interface Removal {
        void run() throws ExecutionException, InterruptedException, TimeoutException;
    }

    private void remove(String what, Removal removal) {
        try {
            removal.run();
        } catch (ExecutionException | TimeoutException e) {
            boolean gone = e.getCause() instanceof UnknownTopicOrPartitionException
                    || e.getCause() instanceof GroupIdNotFoundException;
            if (!gone && cluster.shared()) {
                workshop.progress().warn("Could not remove " + what + ": " + Causes.describe(e));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Not through the supervisor: cleaning up must go on after Ctrl-C. */
    private static <T> T finish(Future<T> future) throws ExecutionException, InterruptedException, TimeoutException {
        return future.get(CLEAN_UP_MILLIS, TimeUnit.MILLISECONDS);
    }
}
