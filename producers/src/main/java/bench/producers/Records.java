package bench.producers;

import bench.api.internal.Payloads;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Makes what a sender sends. A record is made first and stamped afterwards, just before its send. For one thread. */
public interface Records {
    ProducerRecord<byte[], byte[]> message(String topic, int partitions, long seq);

    /** One that is not measured, and shows that the job is at work on a partition. */
    ProducerRecord<byte[], byte[]> marker(String topic, int partition);

    /** Takes the value of the record that was made last. */
    void stamp(byte[] value, long sentMicros);

    /** The time between two rounds of markers, after this many. */
    default long markerPauseNanos(int rounds) {
        return 100_000_000;
    }

    /** The messages that the bundled engines parse. */
    static Records of(Payloads payloads) {
        return new Records() {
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
            public void stamp(byte[] value, long sentMicros) {
                payloads.stamp(value, sentMicros);
            }
        };
    }
}
