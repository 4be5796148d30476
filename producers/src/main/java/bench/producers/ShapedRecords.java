package bench.producers;

import bench.api.internal.Payloads;
import bench.core.ledger.Delivery;
import bench.core.result.Phase;
import bench.core.spec.RunSpec;
import bench.core.value.Recording;
import bench.core.value.Replay;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** Gives other records the sizes of a distribution, or the sizes, partitions and keys of a recording. */
public final class ShapedRecords implements Records {
    private final Records records;
    private final int leastBytes;
    private final Optional<IntSupplier> sizes;
    private final Optional<Replay> replay;
    private final boolean takesKeys;
    private final boolean takesValues;
    private long row;

    private ShapedRecords(Records records, RunSpec spec) {
        this.records = records;
        this.leastBytes = spec.payload().bytes().orElse(0);
        this.sizes =
                spec.payload().sizes().map(own -> own.sampler(spec.payload().seed()));
        this.replay = spec.load().measured().replay();
        this.takesKeys = takesKeys(spec);
        this.takesValues = takesValues(spec);
    }

    public static Records of(Records records, RunSpec spec) {
        return spec.payload().sizes().isPresent()
                        || spec.load().measured().replay().isPresent()
                ? new ShapedRecords(records, spec)
                : records;
    }

    /** A job whose outputs are matched by key needs the unique ones. */
    public static boolean takesKeys(RunSpec spec) {
        return spec.job()
                .filter(job -> job.inputs().get(0).keyField().isPresent()
                        || (job.inputKey().equals("key") && spec.workload().hasOutputs()))
                .isEmpty();
    }

    /** The recorded payloads go to a job that has been given no others. A framework reads only bench's own. */
    public static boolean takesValues(RunSpec spec) {
        return spec.load()
                        .measured()
                        .replay()
                        .filter(own -> own.recording().payloads())
                        .isPresent()
                && spec.job()
                        .filter(job -> job.inputs().get(0).file().isEmpty()
                                && job.payloadTopic().isEmpty())
                        .isPresent();
    }

    @Override
    public void begin(Phase phase) {
        row = phase == Phase.MEASURE || phase == Phase.SLICE ? 0 : row;
        records.begin(phase);
    }

    @Override
    public ProducerRecord<byte[], byte[]> message(String topic, int partitions, long seq) {
        return message(topic, partitions, seq, Delivery.UNKNOWN);
    }

    @Override
    public ProducerRecord<byte[], byte[]> message(String topic, int partitions, long seq, long dueMicros) {
        Recording.Row recorded = replay.isPresent() ? replay.get().row(row++) : null;
        if (leastBytes > 0) {
            records.resize(
                    Math.max(leastBytes, recorded == null ? sizes.orElseThrow().getAsInt() : recorded.size()));
        }
        var made = records.message(topic, partitions, seq, dueMicros);
        if (recorded == null) {
            return made;
        }
        if (takesValues) {
            records.replaced(
                    seq,
                    recorded.value(),
                    replay.orElseThrow().recording().rows().size());
        }
        int partition = partitions == replay.orElseThrow().recording().partitions()
                ? recorded.partition()
                : recorded.key() != null
                        ? Records.partitionOf(recorded.key(), partitions)
                        : Payloads.partitionOf(seq, partitions);
        return withRecorded(
                new ProducerRecord<>(
                        made.topic(), partition, takesKeys ? recorded.key() : made.key(), made.value(), made.headers()),
                recorded);
    }

    /** The header by which the outputs are matched stays, and comes last. */
    private ProducerRecord<byte[], byte[]> withRecorded(ProducerRecord<byte[], byte[]> made, Recording.Row recorded) {
        if (!takesValues) {
            return made;
        }
        List<Header> headers = Stream.concat(
                        Stream.ofNullable(recorded.headers())
                                .flatMap(List::stream)
                                .filter(own -> made.headers().lastHeader(own.name()) == null)
                                .map(own -> new RecordHeader(own.name(), own.value())),
                        Stream.of(made.headers().toArray()))
                .toList();
        return new ProducerRecord<>(made.topic(), made.partition(), made.key(), recorded.value(), headers);
    }

    @Override
    public ProducerRecord<byte[], byte[]> marker(String topic, int partition) {
        var made = records.marker(topic, partition);
        return takesValues ? withRecorded(made, replay.orElseThrow().row(row++)) : made;
    }

    @Override
    public void stamp(byte[] value, long sentMicros) {
        if (!takesValues) {
            records.stamp(value, sentMicros);
        }
    }

    @Override
    public int partitionOf(ProducerRecord<byte[], byte[]> record) {
        return records.partitionOf(record);
    }

    @Override
    public List<ProducerRecord<byte[], byte[]>> after(long seq) {
        return records.after(seq);
    }

    @Override
    public long markerPauseNanos(int rounds) {
        return records.markerPauseNanos(rounds);
    }

    @Override
    public long expected(long sentMicros) {
        return records.expected(sentMicros);
    }

    @Override
    public int topicCount() {
        return records.topicCount();
    }
}
