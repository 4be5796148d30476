package bench.runner.subject;

import bench.core.ledger.Delivery;
import bench.core.ledger.Sighting;
import bench.core.workload.Oracle;
import bench.runner.kafka.ReaderLag;
import bench.runner.kafka.TopicTap;
import bench.runner.kafka.Topics;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** Reads partitions of the topics that a subject writes, on a thread of its own, and keeps each record that answers a message. */
public final class OutputTap implements AutoCloseable {
    /** The time of its writing is the broker's, or unknown. */
    public record Seen(Oracle.Output output, Sighting sighting, long writtenMillis) {}

    /** Called on the tap's thread. */
    public interface Reader {
        /** Null for someone else's record. A marker has a {@code seq} below zero. */
        Oracle.@Nullable Output read(ConsumerRecord<byte[], byte[]> record);

        /** For a framework's outputs. Takes the mark on the fork's records. */
        static Reader of(Oracle oracle, String run) {
            return record -> record.value() == null ? null : oracle.read(record.value(), run);
        }
    }

    private final Queue<List<Seen>> polls = new ConcurrentLinkedQueue<>();
    private final Map<TopicPartition, Long> offsets = new ConcurrentHashMap<>();
    private final Reader reader;
    private final TopicTap tap;

    public OutputTap(
            Map<String, String> connection, List<TopicPartition> partitions, Duration startTimeout, Reader reader) {
        this.reader = reader;
        this.tap = new TopicTap(connection, partitions, startTimeout, this::parse);
    }

    public static List<TopicPartition> partitionsOf(List<Topics.Topic> topics) {
        return topics.stream()
                .flatMap(topic -> IntStream.range(0, topic.partitions())
                        .mapToObj(partition -> new TopicPartition(topic.name(), partition)))
                .toList();
    }

    /** Returns once every record from now on will be seen. */
    public void awaitPosition(Supervisor supervisor) {
        tap.awaitPosition(supervisor);
    }

    private void parse(ConsumerRecords<byte[], byte[]> records, long seenMicros) {
        List<Seen> seen = new ArrayList<>(records.count());
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Oracle.Output output = reader.read(record);
            if (output != null) {
                boolean brokerTime = record.timestampType() == TimestampType.LOG_APPEND_TIME;
                seen.add(new Seen(
                        output,
                        new Sighting(output.seq(), record.topic(), record.partition(), record.offset(), seenMicros),
                        brokerTime ? record.timestamp() : Delivery.UNKNOWN));
            }
        }
        polls.add(seen);
        records.nextOffsets().forEach((partition, next) -> offsets.put(partition, next.offset() - 1));
    }

    /** The highest that it has read in each partition. */
    public Map<TopicPartition, Long> offsets() {
        return Collections.unmodifiableMap(offsets);
    }

    public void beginStep() {
        tap.beginStep();
    }

    /** Since the step began. */
    public ReaderLag lag() {
        return tap.lag();
    }

    /** What has been read until now, in its order. */
    public List<Seen> take(Supervisor supervisor) {
        tap.check(supervisor);
        List<Seen> all = new ArrayList<>();
        for (int count = polls.size(); count > 0; count--) {
            all.addAll(polls.remove());
        }
        return all;
    }

    @Override
    public void close() {
        tap.close();
    }
}
