package bench.runner.subject;

import static java.util.Objects.requireNonNull;

import bench.core.ledger.Delivery;
import bench.core.ledger.Ledger;
import bench.core.ledger.Sighting;
import bench.core.result.Finding;
import bench.core.workload.Oracle;
import bench.producers.SendLog;
import bench.runner.kafka.TopicTap;
import bench.runner.kafka.Topics;
import bench.runner.scope.ForkScope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** Reads topics that the subject writes, and hands on each record that answers a message. */
final class Outputs {
    /** The time of its writing is the broker's, or unknown. */
    record Seen(Oracle.Output output, Sighting sighting, long writtenMillis) {}

    /** Called on the tap's thread. */
    interface Reader {
        /** Null for someone else's record. A marker has a {@code seq} below zero. */
        Oracle.@Nullable Output read(ConsumerRecord<byte[], byte[]> record);
    }

    final List<Topics.Topic> topics;

    private final Queue<List<Seen>> polls = new ConcurrentLinkedQueue<>();
    private final ForkScope scope;
    private final Reader reader;
    private final Map<String, AtomicLongArray> offsets = new HashMap<>();
    private final TopicTap tap;

    /** Returns once every record from now on will be seen. */
    Outputs(ForkScope scope, List<Topics.Topic> topics, Duration startTimeout, Reader reader) {
        this.topics = topics;
        this.scope = scope;
        this.reader = reader;
        topics.forEach(topic -> offsets.put(topic.name(), new AtomicLongArray(topic.partitions())));
        List<TopicPartition> partitions = topics.stream()
                .flatMap(topic -> IntStream.range(0, topic.partitions())
                        .mapToObj(partition -> new TopicPartition(topic.name(), partition)))
                .toList();
        this.tap = new TopicTap(scope.cluster().clientProperties(), partitions, startTimeout, this::parse);
        scope.onClose(tap::close);
        tap.awaitPosition(scope.supervisor());
    }

    /** For topics that nobody else reads: what has been read is deleted. */
    Outputs trimming(Topics owner, int recordBytes) {
        topics.forEach(topic ->
                scope.watch(owner.trimmer(topic, recordBytes, requireNonNull(offsets.get(topic.name()))::get)));
        return this;
    }

    private void parse(ConsumerRecords<byte[], byte[]> records, long seenMicros) {
        List<Seen> seen = new ArrayList<>(records.count());
        for (ConsumerRecord<byte[], byte[]> record : records) {
            requireNonNull(offsets.get(record.topic())).setRelease(record.partition(), record.offset());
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
    }

    /** The sends come first, since an output may be seen before its send has reached the ledger. */
    void drainTo(Ledger ledger, SendLog sends, Consumer<Seen> messages, Consumer<Oracle.Output> markers) {
        tap.check(scope.supervisor());
        int count = polls.size();
        sends.drainTo(ledger);
        for (; count > 0; count--) {
            for (Seen seen : polls.remove()) {
                long seq = seen.output().seq();
                if (seq >= ledger.sends() * ledger.setup().groups()) {
                    throw scope.failureOfSubject(
                            Finding.Kind.WRONG_OUTPUT,
                            "An output named message " + seq + ", which was never sent,",
                            ".");
                } else if (seq >= 0) {
                    scope.route().seen(seen.sighting());
                    messages.accept(seen);
                } else {
                    markers.accept(seen.output());
                }
            }
        }
    }
}
