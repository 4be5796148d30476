package bench.producers;

import bench.api.internal.Payloads;
import bench.core.ledger.Delivery;
import bench.core.ledger.distributed.Numbering;
import bench.core.result.Phase;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/** One load worker's part of the inputs of a pipeline or a job. The workers take the numbers in turn, and the partitions too. */
public final class InTurnRecords implements Records {
    private final Records all;
    private final Numbering numbering;
    private final int worker;
    private final WorkerSlots slots;
    private long sentInStep;

    public InTurnRecords(Records all, Numbering numbering, int worker) {
        this.all = all;
        this.numbering = numbering;
        this.worker = worker;
        this.slots = new WorkerSlots(worker, numbering.workers(), numbering.partitions());
    }

    @Override
    public void begin(Phase phase) {
        sentInStep = 0;
    }

    @Override
    public ProducerRecord<byte[], byte[]> message(String topic, int partitions, long seq) {
        return message(topic, partitions, seq, Delivery.UNKNOWN);
    }

    /** The workers' counts drift apart from step to step, so the partition goes by the place in the schedule, and not by the number. */
    @Override
    public ProducerRecord<byte[], byte[]> message(String topic, int partitions, long seq, long dueMicros) {
        long number = numbering.inTurn(worker, seq);
        ProducerRecord<byte[], byte[]> made = all.message(topic, partitions, number, dueMicros);
        return all.partitionedByKey(number)
                ? made
                : new ProducerRecord<>(
                        made.topic(),
                        Payloads.partitionOf(slots.slot(sentInStep), partitions),
                        made.key(),
                        made.value(),
                        made.headers());
    }

    @Override
    public List<ProducerRecord<byte[], byte[]>> after(long seq) {
        return all.after(numbering.inTurn(worker, seq));
    }

    @Override
    public ProducerRecord<byte[], byte[]> marker(String topic, int partition) {
        return all.marker(topic, partition);
    }

    @Override
    public long markerPauseNanos(int rounds) {
        return all.markerPauseNanos(rounds);
    }

    @Override
    public void stamp(byte[] value, long sentMicros) {
        all.stamp(value, sentMicros);
    }

    @Override
    public void stamp(byte[] value, long dueMicros, long sentMicros) {
        sentInStep++;
        all.stamp(value, dueMicros, sentMicros);
    }

    @Override
    public long expected(long sentMicros) {
        return all.expected(sentMicros);
    }
}
