package bench.runner.cluster;

import bench.api.internal.Causes;
import bench.core.UsageError;
import bench.core.result.Finding;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.runner.Workshop;
import bench.runner.process.RunFailure;
import java.security.SecureRandom;
import java.time.Duration;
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
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** One fork's topics and groups. They share a unique name, and closing removes those and nothing else. */
public final class Lease implements AutoCloseable {
    private static final Duration ANSWER_DEADLINE = Duration.ofSeconds(15);
    private static final int CLEAN_UP_MILLIS = 8_000;

    /** A topic as the cluster made it. */
    public record Topic(String name, int replicas, boolean appendTimes) {}

    private final Cluster cluster;
    private final Workshop workshop;
    private final Admin admin;
    private final String run = HexFormat.of().toHexDigits(new SecureRandom().nextInt());
    private final String name = "bench-" + UUID.randomUUID();
    private final List<String> topics = new ArrayList<>();

    public Lease(Cluster cluster, Workshop workshop) {
        this.cluster = cluster;
        this.workshop = workshop;
        try {
            this.admin = Admin.create(new HashMap<String, Object>(cluster.clientProperties()));
        } catch (KafkaException e) {
            throw new RunFailure(Finding.Kind.FAILED, "Cannot connect to " + address() + ": " + Causes.describe(e), e);
        }
    }

    /** The mark on this fork's records. */
    public String run() {
        return run;
    }

    public String group() {
        return name;
    }

    public Topic createTopic(Scenario scenario) {
        Map<String, String> config = new HashMap<>(Map.of(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime"));
        config.putAll(scenario.get(Settings.TOPIC_PROPERTY));
        NewTopic topic = new NewTopic(
                        name,
                        Optional.of(scenario.get(Settings.PARTITIONS)),
                        scenario.find(Settings.REPLICAS).map(Integer::shortValue))
                .configs(config);
        try {
            workshop.supervisor().get(admin.describeCluster().nodes(), ANSWER_DEADLINE, "The cluster at " + address());
            // Noted first: an interrupted request may still make the topic.
            topics.add(name);
            CreateTopicsResult created = admin.createTopics(List.of(topic));
            workshop.supervisor()
                    .get(created.all(), scenario.get(Settings.START_TIMEOUT), "The cluster at " + address());
            int replicas = workshop.supervisor().get(created.replicationFactor(name), ANSWER_DEADLINE, "The cluster");
            return new Topic(
                    name, replicas, "LogAppendTime".equals(config.get(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG)));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof InvalidReplicationFactorException refusal) {
                throw new UsageError("--replicas was refused by the cluster: " + refusal.getMessage());
            } else if (e.getCause() instanceof InvalidConfigurationException refusal
                    && scenario.has(Settings.TOPIC_PROPERTY)) {
                throw new UsageError("--topic-property was refused by the cluster: " + refusal.getMessage());
            }
            throw new RunFailure(
                    Finding.Kind.FAILED, "Cannot create a topic on " + address() + ": " + Causes.describe(e), e);
        }
    }

    private String address() {
        return String.valueOf(cluster.clientProperties().get(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG));
    }

    /** Every client must be closed by now, or it could make a topic or a group again. */
    @Override
    public void close() {
        if (!topics.isEmpty() && cluster.healthy()) {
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
        admin.close(Duration.ofMillis(100));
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
