package bench.producers;

import bench.api.internal.Payloads;
import bench.core.spec.PayloadSpec;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The engines' messages, each with a key that is drawn at random and chooses its partition. */
final class KeyedRecords extends PlainRecords {
    private final Keys keys;

    KeyedRecords(Payloads payloads, PayloadSpec spec) {
        super(payloads);
        this.keys = new Keys(spec);
    }

    @Override
    public ProducerRecord<byte[], byte[]> message(String topic, int partitions, long seq) {
        byte[] key = keys.spell(keys.draw());
        return new ProducerRecord<>(topic, Records.partitionOf(key, partitions), key, payloads.value(seq));
    }

    @Override
    public boolean partitionedByKey(long seq) {
        return true;
    }
}
