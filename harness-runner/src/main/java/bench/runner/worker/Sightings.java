package bench.runner.worker;

import bench.core.result.Finding;
import bench.core.workload.Oracle;
import bench.runner.kafka.TopicTap;
import bench.runner.process.Advice;
import bench.runner.process.Supervisor;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * How a load worker tells the others of the outputs of their inputs, and is told of its own. That goes through a topic
 * with a partition for each, since Kafka is all that the workers are sure to share. Each output takes 34 bytes.
 */
public final class Sightings implements AutoCloseable {
    /**
     * One output.
     *
     * @param topic its place among the output topics
     * @param seenMicros on the corrected clock of the worker that read it
     */
    record Row(Oracle.Output output, int topic, long writtenMillis, long seenMicros) {}

    private static final int ROW_BYTES = 4 * Long.BYTES + Short.BYTES;
    private static final int ROWS_EACH = 1000;
    public static final int MAX_RECORD_BYTES = ROWS_EACH * ROW_BYTES;

    /** A topic that is compacted takes nothing without one. */
    private static final byte[] KEY = {'s'};

    long forwarded;
    long received;
    private final String topic;
    private final KafkaProducer<byte[], byte[]> producer;
    private final TopicTap tap;
    private final Map<Integer, List<Row>> unsent = new HashMap<>();
    private final Queue<ConsumerRecord<byte[], byte[]>> told = new ConcurrentLinkedQueue<>();
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private long offset;

    /** Returns once the worker will hear all that it is told from now on. */
    Sightings(WorkerContext context, String topic) {
        this.topic = topic;
        Map<String, Object> config = new HashMap<>(context.connection());
        // The fork has deadlines of its own, which allow for its faults.
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.MAX_VALUE);
        producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
        var own = List.of(new TopicPartition(topic, context.assignment().index()));
        tap = new TopicTap(
                context.connection(),
                own,
                context.spec().timing().startTimeout(),
                (records, atMicros) -> records.forEach(told::add));
        context.onClose().accept(this);
        tap.awaitPosition(context.supervisor());
        // So that no measured output waits for a connection.
        send(none(topic));
    }

    /** A record that tells of no output. */
    static ProducerRecord<byte[], byte[]> none(String topic) {
        return new ProducerRecord<>(topic, 0, KEY, new byte[0]);
    }

    void add(int worker, Row row) {
        unsent.computeIfAbsent(worker, first -> new ArrayList<>()).add(row);
    }

    /** Sends what has been added. */
    void flush() {
        unsent.forEach((worker, rows) -> {
            for (int from = 0; from < rows.size(); from += ROWS_EACH) {
                send(new ProducerRecord<>(
                        topic, worker, KEY, encode(rows.subList(from, Math.min(rows.size(), from + ROWS_EACH)))));
            }
            forwarded += rows.size();
        });
        unsent.clear();
    }

    private void send(ProducerRecord<byte[], byte[]> record) {
        var unused = producer.send(record, (written, cause) -> failure.compareAndSet(null, cause));
    }

    /** What it has been told since the last call. */
    List<Row> take(Supervisor supervisor) {
        tap.check(supervisor);
        Exception cause = failure.get();
        if (cause != null) {
            throw supervisor.failure(
                    Finding.Kind.SEND_FAILED,
                    "A write to the topic " + topic + " failed",
                    ": " + Advice.explain(cause));
        }
        List<Row> rows = new ArrayList<>();
        for (int count = told.size(); count > 0; count--) {
            var record = told.remove();
            offset = record.offset();
            rows.addAll(decode(record.value()));
        }
        received += rows.size();
        return rows;
    }

    /** Of the last record that was taken. */
    long offset() {
        return offset;
    }

    static byte[] encode(List<Row> rows) {
        ByteBuffer bytes = ByteBuffer.allocate(rows.size() * ROW_BYTES);
        rows.forEach(row -> bytes.putLong(row.output().seq())
                .putLong(row.output().answer())
                .putShort((short) row.topic())
                .putLong(row.writtenMillis())
                .putLong(row.seenMicros()));
        return bytes.array();
    }

    static List<Row> decode(byte[] value) {
        ByteBuffer bytes = ByteBuffer.wrap(value);
        return Stream.generate(() -> new Row(
                        new Oracle.Output(bytes.getLong(), bytes.getLong()),
                        bytes.getShort(),
                        bytes.getLong(),
                        bytes.getLong()))
                .limit(value.length / ROW_BYTES)
                .toList();
    }

    @Override
    public void close() {
        tap.close();
        producer.close(Duration.ZERO);
    }
}
