package bench.runner.kafka;

import static java.util.Objects.requireNonNull;

import bench.core.Secrets;
import bench.core.UsageError;
import bench.core.spec.ClusterSettings;
import bench.core.spec.JobSettings;
import bench.core.spec.Scenario;
import bench.core.spec.Setting;
import bench.core.spec.Settings;
import bench.core.spec.Subcommand;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Reads the latest records of {@code --payload-topic}. It joins no group, and writes nothing. */
public final class TopicSample {
    private static final int MAX_RECORDS = 10_000;
    private static final long MAX_BYTES = 64 << 20;

    private TopicSample() {}

    /** The scenario of the cluster that has the topic. */
    public static Scenario source(Scenario job, Secrets secrets, Consumer<String> warn) {
        if (!job.has(JobSettings.PAYLOAD_SERVER) && !job.has(JobSettings.PAYLOAD_CONFIG)) {
            return job;
        }
        Map<String, List<String>> typed = new HashMap<>();
        Map.<Setting<?>, Setting<?>>of(
                        Settings.BOOTSTRAP_SERVER, JobSettings.PAYLOAD_SERVER,
                        ClusterSettings.COMMAND_CONFIG, JobSettings.PAYLOAD_CONFIG,
                        ClusterSettings.CLIENT_JAR, ClusterSettings.CLIENT_JAR,
                        Settings.START_TIMEOUT, Settings.START_TIMEOUT)
                .forEach((theirs, ours) -> typed.put(theirs.name(), job.texts(ours)));
        typed.values().removeIf(List::isEmpty);
        Scenario source = CommandConfig.merge(Scenario.of(Subcommand.RUN, typed), secrets, warn);
        if (!source.has(Settings.BOOTSTRAP_SERVER)) {
            throw UsageError.must("--payload-config", "have bootstrap.servers, or go with --payload-server", "neither");
        }
        return source;
    }

    /** In the order of their timestamps, and without tombstones. */
    public static List<ConsumerRecord<byte[], byte[]>> read(Scenario source, String topic, Supervisor supervisor) {
        supervisor.enter("kafka", "reading " + topic);
        CommandConfig.loadPlugins(source);
        try (Cluster cluster = UsersCluster.connect(source, supervisor);
                ClusterView view = new ClusterView(cluster, supervisor, source)) {
            List<TopicPartition> partitions = view.partitionsOf("--payload-topic", topic);
            List<ConsumerRecord<byte[], byte[]>> records;
            try {
                records = supervisor.call(
                        () -> latest(cluster, partitions), view.deadline, "The cluster at " + view.address());
            } catch (ExecutionException e) {
                throw view.cannot("read the topic " + topic, e);
            }
            if (records.isEmpty()) {
                throw UsageError.must("--payload-topic", "have records with values near its end", "none in " + topic);
            }
            return records;
        }
    }

    private static List<ConsumerRecord<byte[], byte[]>> latest(Cluster cluster, List<TopicPartition> partitions) {
        try (var consumer = TopicTap.consumer(cluster.clientProperties())) {
            consumer.assign(partitions);
            Map<TopicPartition, Long> ends = new HashMap<>(consumer.endOffsets(partitions));
            consumer.beginningOffsets(partitions)
                    .forEach((partition, first) -> consumer.seek(
                            partition,
                            Math.max(
                                    first,
                                    requireNonNull(ends.get(partition))
                                            - Math.max(1, MAX_RECORDS / partitions.size()))));
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            long bytes = 0;
            while (!ends.isEmpty() && bytes < MAX_BYTES) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(200))) {
                    long end = ends.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L);
                    if (record.value() != null && record.offset() < end && bytes < MAX_BYTES) {
                        records.add(record);
                        bytes += record.value().length + Math.max(0, record.serializedKeySize());
                    }
                }
                ends.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
            }
            records.sort(Comparator.<ConsumerRecord<byte[], byte[]>>comparingLong(ConsumerRecord::timestamp)
                    .thenComparingInt(ConsumerRecord::partition));
            return records;
        }
    }
}
