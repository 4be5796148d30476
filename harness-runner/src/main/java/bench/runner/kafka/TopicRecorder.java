package bench.runner.kafka;

import bench.core.Text;
import bench.core.result.Finding;
import bench.core.spec.ClusterSpec;
import bench.core.value.Recording;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/** Records a stretch of a topic from now on. It joins no group, and writes nothing. */
public final class TopicRecorder {
    /** A record is seen a little after its timestamp, and the clocks differ. */
    private static final long MARGIN_MICROS = 5_000_000;

    /**
     * What is asked for.
     *
     * @param byTimestamp whether a record's time is its own timestamp, and not when it was seen
     */
    public record Request(String topic, Duration length, boolean payloads, boolean byTimestamp, Path file) {}

    private final Request request;
    private final List<Recording.Row> rows = new ArrayList<>();
    private long bytes;
    private long misdated;
    private volatile boolean full;

    private TopicRecorder(Request request) {
        this.request = request;
    }

    /** Ctrl-C or a full recording ends it early. */
    public static Recording record(ClusterSpec source, Request request, Supervisor supervisor) {
        CommandConfig.loadPlugins(source.pluginJars());
        TopicRecorder recorder = new TopicRecorder(request);
        try (Cluster cluster = UsersCluster.connect(source, supervisor);
                ClusterView view = new ClusterView(cluster, supervisor, source.startTimeout())) {
            List<TopicPartition> partitions = view.partitionsOf("--topic", request.topic());
            long fromMicros;
            long toMicros;
            ClusterPing contact = view.keepContact(partitions);
            try (contact;
                    TopicTap tap = new TopicTap(
                            cluster.clientProperties(), partitions, source.startTimeout(), recorder::take)) {
                tap.awaitPosition(supervisor);
                supervisor.enter(request.topic(), "recording");
                fromMicros = supervisor.nowMicros();
                recorder.await(supervisor, tap);
                toMicros = supervisor.nowMicros();
            }
            return recorder.finish(partitions.size(), fromMicros, toMicros);
        }
    }

    private void await(Supervisor supervisor, TopicTap tap) {
        try {
            supervisor.within(request.length(), () -> {
                tap.check(supervisor);
                return full;
            });
        } catch (RunFailure failure) {
            if (!failure.interrupted()) {
                throw failure;
            }
        }
        if (full) {
            supervisor
                    .progress()
                    .warn("The recording ends early, at its limit of " + Text.count(Recording.MAX_ROWS) + " records or "
                            + (Recording.MAX_BYTES >> 20) + " MB.");
        }
    }

    private synchronized void take(ConsumerRecords<byte[], byte[]> records, long seenMicros) {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            boolean dated = Math.abs(record.timestamp() - seenMicros / 1000) < MARGIN_MICROS / 1000;
            Recording.Row row = new Recording.Row(
                    request.byTimestamp() && dated ? record.timestamp() * 1000 : seenMicros,
                    record.partition(),
                    record.key(),
                    record.serializedValueSize(),
                    request.payloads() ? record.value() : null,
                    request.payloads()
                            ? Stream.of(record.headers().toArray())
                                    .map(header -> new Recording.Header(header.key(), header.value()))
                                    .toList()
                            : null);
            full |= rows.size() == Recording.MAX_ROWS || bytes + row.bytes() > Recording.MAX_BYTES;
            if (!full) {
                bytes += row.bytes();
                misdated += dated ? 0 : 1;
                rows.add(row);
            }
        }
    }

    private synchronized Recording finish(int partitions, long fromMicros, long toMicros) {
        if (rows.isEmpty()) {
            throw new RunFailure(
                    Finding.Kind.FAILED,
                    "No record came to " + request.topic()
                            + " while it was recorded, so no file is saved. Raise --duration.");
        } else if (request.byTimestamp() && misdated > rows.size() / 100) {
            throw new RunFailure(
                    Finding.Kind.FAILED,
                    Text.count(misdated) + " of " + Text.count(rows.size())
                            + " records had a timestamp over 5 s from when they were seen, so those do not say when they arrived. Give --time arrival, and record near the brokers.");
        }
        rows.sort(Comparator.comparingLong(Recording.Row::micros));
        long startMicros = Math.min(fromMicros, rows.get(0).micros());
        long endMicros = Math.max(
                full ? startMicros : startMicros + toMicros - fromMicros,
                rows.get(rows.size() - 1).micros() + 1);
        rows.replaceAll(row -> new Recording.Row(
                row.micros() - startMicros, row.partition(), row.key(), row.size(), row.value(), row.headers()));
        return new Recording(request.file(), partitions, endMicros - startMicros, request.payloads(), rows);
    }
}
