package bench.producers;

import bench.api.internal.Payloads;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The messages that the bundled engines parse, to the partitions in turn. */
class PlainRecords implements Records {
    final Payloads payloads;

    PlainRecords(Payloads payloads) {
        this.payloads = payloads;
    }

    @Override
    public ProducerRecord<byte[], byte[]> message(String topic, int partitions, long seq) {
        byte[] value = payloads.value(seq);
        return new ProducerRecord<>(topic, Payloads.partitionOf(seq, partitions), payloads.key(), value);
    }

    /** It has a key, as a compacted topic takes nothing without one. */
    @Override
    public ProducerRecord<byte[], byte[]> marker(String topic, int partition) {
        return new ProducerRecord<>(topic, partition, new byte[] {'m'}, payloads.marker());
    }

    @Override
    public void resize(int bytes) {
        payloads.resize(bytes);
    }

    @Override
    public void stamp(byte[] value, long sentMicros) {
        payloads.stamp(value, sentMicros);
    }

    @Override
    public long expected(long sentMicros) {
        return payloads.expectedAnswer(sentMicros);
    }
}
