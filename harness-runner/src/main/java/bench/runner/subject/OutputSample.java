package bench.runner.subject;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import bench.core.Secrets;
import bench.core.Text;
import bench.core.spec.TopicRoles;
import bench.core.stats.OutputFields;
import bench.producers.JobRecords;
import bench.producers.schema.ValueDecoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Keeps the latest few outputs for each of some payloads. They are taken apart only once the measurement is over. */
final class OutputSample {
    private static final int EACH = 8;
    private static final long MAX_BYTES = 32 << 20;

    private record Kept(long seq, ConsumerRecord<byte[], byte[]> record) {
        long bytes() {
            return Math.max(0, record.serializedValueSize());
        }
    }

    private final JobRecords records;
    private final ValueDecoder decoder;
    private final TopicRoles named;
    private final Secrets secrets;
    private final Map<Integer, Deque<Kept>> byPayload = new HashMap<>();
    private long bytes;

    OutputSample(JobRecords records, ValueDecoder decoder, TopicRoles named, Secrets secrets) {
        this.records = records;
        this.decoder = decoder;
        this.named = named;
        this.secrets = secrets;
    }

    /** Of several outputs for an input the first counts, as it does for the latency. */
    synchronized void offer(long seq, ConsumerRecord<byte[], byte[]> output) {
        records.sampledPayload(seq).ifPresent(payload -> {
            Deque<Kept> latest = byPayload.computeIfAbsent(payload, any -> new ArrayDeque<>());
            if (latest.isEmpty() || latest.getLast().seq() < seq) {
                latest.add(new Kept(seq, output));
                bytes += latest.getLast().bytes();
                bytes -= latest.size() > EACH || bytes > MAX_BYTES
                        ? latest.remove().bytes()
                        : 0;
            }
        });
    }

    synchronized Map<Integer, List<OutputFields>> fields() {
        Map<Integer, List<OutputFields>> fields = new HashMap<>();
        byPayload.forEach((payload, latest) ->
                fields.put(payload, latest.stream().map(this::fieldsOf).toList()));
        return fields;
    }

    private OutputFields fieldsOf(Kept kept) {
        ConsumerRecord<byte[], byte[]> record = kept.record();
        Map<String, String> envelope = new HashMap<>();
        envelope.put("(topic)", named.all().contains(record.topic()) ? record.topic() : "");
        envelope.put("(key)", text(record.key()));
        record.headers().forEach(header -> envelope.put("(header " + header.key() + ")", text(header.value())));
        return OutputFields.of(
                        decoder.asJson(record.value()),
                        envelope,
                        records.numbers.idOf(kept.seq()),
                        named.deadLetters().contains(record.topic()))
                .named(name -> Text.oneLine(secrets.hideInOutput(name, 100)));
    }

    private static String text(byte @Nullable [] bytes) {
        return bytes == null ? "" : new String(bytes, ISO_8859_1);
    }
}
