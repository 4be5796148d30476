package bench.runner.kafka;

import bench.core.Text;
import bench.core.spec.ClusterSpec;
import bench.core.value.Recording;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/** Records a stretch of a topic from now on. It joins no group, and writes nothing. */
public final class TopicRecorder {
    /** For what had been written by the end, and not yet read. */
    private static final Duration CATCH_UP = Duration.ofSeconds(5);

    /**
     * What is asked for.
     *
     * @param byTimestamp whether a record's time is its own timestamp, and not when it was seen
     */
    public record Request(String topic, Duration length, boolean payloads, boolean byTimestamp, Path file) {}

    private TopicRecorder() {}

    /** Ctrl-C or a full recording ends it early. */
    public static Recording record(ClusterSpec source, Request request, Supervisor supervisor) {
        CommandConfig.loadPlugins(source.pluginJars());
        RecordedRows rows = new RecordedRows(request);
        try (Cluster cluster = UsersCluster.connect(source, supervisor);
                ClusterView view = new ClusterView(cluster, supervisor, source.startTimeout())) {
            List<TopicPartition> partitions = view.partitionsOf("--topic", request.topic());
            ClusterPing contact = view.keepContact(partitions);
            try (contact;
                    TopicTap tap =
                            new TopicTap(cluster.clientProperties(), partitions, source.startTimeout(), rows::add)) {
                tap.awaitPosition(supervisor);
                supervisor.enter(request.topic(), "recording");
                long fromMicros = supervisor.nowMicros();
                await(request, supervisor, tap, rows);
                return rows.finish(
                        partitions.size(),
                        fromMicros,
                        supervisor.nowMicros(),
                        tap.lag().isBehind());
            }
        }
    }

    private static void await(Request request, Supervisor supervisor, TopicTap tap, RecordedRows rows) {
        try {
            supervisor.within(request.length(), () -> {
                tap.check(supervisor);
                return rows.isFull();
            });
            long endMicros = supervisor.nowMicros();
            if (!supervisor.within(CATCH_UP, () -> rows.isFull() || tap.hasReadUntil(endMicros))) {
                throw RecordedRows.tooSlow(request);
            }
        } catch (RunFailure failure) {
            if (!failure.interrupted()) {
                throw failure;
            }
        }
        if (rows.isFull()) {
            supervisor
                    .progress()
                    .warn("The recording ends early, at its limit of " + Text.count(Recording.MAX_ROWS) + " records or "
                            + (Recording.MAX_BYTES >> 20) + " MB.");
        }
    }
}
