package bench.flink;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** A Kafka record on its way from the source to user code. Flink treats a public record as a POJO. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record RawRecord(byte @Nullable [] value, int partition, long offset, long timestamp) {
    static final class Schema implements KafkaRecordDeserializationSchema<RawRecord> {
        private static final long serialVersionUID = 1;

        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<RawRecord> out) {
            out.collect(new RawRecord(record.value(), record.partition(), record.offset(), record.timestamp()));
        }

        @Override
        public TypeInformation<RawRecord> getProducedType() {
            return TypeInformation.of(RawRecord.class);
        }
    }
}
