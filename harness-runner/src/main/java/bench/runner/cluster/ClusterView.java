package bench.runner.cluster;

import static java.util.Objects.requireNonNull;

import bench.api.internal.Causes;
import bench.core.UsageError;
import bench.core.result.Finding;
import bench.runner.Workshop;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks a cluster questions, each under a deadline. It changes nothing. */
public final class ClusterView implements AutoCloseable {
    static final Duration ANSWER_DEADLINE = Duration.ofSeconds(15);

    final Admin admin;
    private final Cluster cluster;
    private final Supervisor supervisor;
    private boolean unanswered;

    public ClusterView(Cluster cluster, Workshop workshop) {
        this.cluster = cluster;
        this.supervisor = workshop.supervisor();
        try {
            this.admin = Admin.create(new HashMap<String, Object>(cluster.clientProperties()));
        } catch (KafkaException e) {
            throw new RunFailure(Finding.Kind.FAILED, "Cannot connect to " + address() + ": " + Causes.describe(e), e);
        }
    }

    String address() {
        return String.valueOf(cluster.clientProperties().get(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG));
    }

    <T> T answer(Future<T> future) throws ExecutionException {
        try {
            return supervisor.get(future, ANSWER_DEADLINE, "The cluster at " + address());
        } catch (RunFailure failure) {
            unanswered = !failure.interrupted();
            throw failure;
        }
    }

    /** False once a question has gone unanswered, after which cleaning up would only wait in vain. */
    boolean reached() {
        return !unanswered;
    }

    RunFailure cannot(String what, ExecutionException e) {
        return new RunFailure(
                Finding.Kind.FAILED, "Cannot " + what + " on " + address() + ": " + Causes.describe(e), e);
    }

    TopicDescription describe(String flag, String topic) {
        try {
            return requireNonNull(
                    answer(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic));
        } catch (ExecutionException e) {
            throw e.getCause() instanceof UnknownTopicOrPartitionException
                    ? UsageError.must(flag, "be a topic that exists", topic)
                    : cannot("describe " + topic, e);
        }
    }

    public List<TopicPartition> partitionsOf(String flag, String topic) {
        return describe(flag, topic).partitions().stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
    }

    public boolean writtenSince(List<TopicPartition> partitions, Instant time) {
        try {
            return answer(admin.listOffsets(partitions.stream()
                                    .collect(Collectors.toMap(
                                            partition -> partition,
                                            partition -> OffsetSpec.forTimestamp(time.toEpochMilli()))))
                            .all())
                    .values()
                    .stream()
                    .anyMatch(found -> found.offset() >= 0);
        } catch (ExecutionException e) {
            throw cannot("list offsets", e);
        }
    }

    /** A consumer cannot tell a quiet topic from a dead cluster, so this keeps asking whether the cluster is there. */
    public Supervisor.Registration keepContact(Duration every) {
        Stopwatch sinceAsked = new Stopwatch();
        AtomicReference<KafkaFuture<?>> question =
                new AtomicReference<>(admin.describeCluster().nodes());
        return supervisor.watch(() -> {
            KafkaFuture<?> asked = requireNonNull(question.get());
            if (asked.isCompletedExceptionally() || (!asked.isDone() && sinceAsked.passed(ANSWER_DEADLINE))) {
                throw supervisor.failure(Finding.Kind.HUNG, "The cluster at " + address() + " stopped answering", ".");
            } else if (asked.isDone() && sinceAsked.passed(every)) {
                question.set(admin.describeCluster().nodes());
                sinceAsked.restart();
            }
        });
    }

    @Override
    public void close() {
        admin.close(Duration.ofMillis(100));
    }
}
