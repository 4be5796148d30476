package bench.runner;

import bench.api.Age;
import bench.api.internal.Payloads;
import bench.core.ledger.Ledger;
import bench.core.ledger.Life;
import bench.core.result.Finding;
import bench.producers.Sender;
import bench.runner.process.Supervisor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads a pipeline's output topic, and hands each age to the ledger. */
final class Outputs implements AutoCloseable {
    private static final ObjectReader JSON =
            new ObjectMapper().readerFor(Age.class).with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    private final Queue<long[]> batches = new ConcurrentLinkedQueue<>();
    private final AtomicLongArray offsets;
    private final TopicTap tap;
    private final Supervisor supervisor;
    private final String run;
    private boolean markerSeen;

    Outputs(
            Map<String, String> clientProperties,
            String topic,
            int partitions,
            String run,
            Supervisor supervisor,
            Duration deadline) {
        this.run = run;
        this.supervisor = supervisor;
        this.offsets = new AtomicLongArray(partitions);
        this.tap = new TopicTap(
                clientProperties,
                IntStream.range(0, partitions)
                        .mapToObj(partition -> new TopicPartition(topic, partition))
                        .toList(),
                deadline,
                this::parse);
    }

    void awaitPosition() {
        tap.awaitPosition(supervisor);
    }

    /** Rows of seq, answer, the broker's timestamp and the time seen. */
    private void parse(ConsumerRecords<byte[], byte[]> records, long seenMicros) {
        long[] rows = new long[records.count() * 4];
        int at = 0;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            offsets.setRelease(record.partition(), record.offset());
            Age age = ageOf(record);
            if (age == null) {
                continue;
            }
            rows[at++] = age.seq();
            rows[at++] = Payloads.answer(age.name(), age.age());
            rows[at++] = record.timestampType() == org.apache.kafka.common.record.TimestampType.LOG_APPEND_TIME
                    ? record.timestamp()
                    : Life.UNKNOWN;
            rows[at++] = seenMicros;
        }
        if (at > 0) {
            batches.add(Arrays.copyOf(rows, at));
        }
    }

    /** Null for someone else's record. An output of ours that is garbled so shows as missing. */
    private @Nullable Age ageOf(ConsumerRecord<byte[], byte[]> record) {
        try {
            Age age = record.value() == null ? null : JSON.readValue(record.value());
            return age != null && run.equals(age.run()) && age.name() != null ? age : null;
        } catch (IOException notAnAge) {
            return null;
        }
    }

    /** The sender comes first, since an output may be seen before its send has reached the ledger. */
    void drainTo(Ledger ledger, Sender sender) {
        tap.check(supervisor);
        int count = batches.size();
        sender.drainTo(ledger);
        for (; count > 0; count--) {
            long[] rows = batches.remove();
            for (int at = 0; at < rows.length; at += 4) {
                if (rows[at] >= ledger.sends()) {
                    throw supervisor.failure(
                            Finding.Kind.WRONG_OUTPUT,
                            "An output named message " + rows[at] + ", which was never sent,",
                            ".");
                } else if (rows[at] >= 0) {
                    ledger.output(rows[at], rows[at + 1], rows[at + 2], rows[at + 3]);
                } else {
                    markerSeen = true;
                }
            }
        }
    }

    boolean markerSeen() {
        return markerSeen;
    }

    long readOffset(int partition) {
        return offsets.get(partition);
    }

    @Override
    public void close() {
        tap.close();
    }
}
