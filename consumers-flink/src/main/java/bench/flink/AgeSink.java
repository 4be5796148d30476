package bench.flink;

import bench.api.Age;
import bench.api.Job;
import java.util.Properties;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Flink's Kafka sink for ages. Either guarantee rests on checkpoints. */
final class AgeSink {
    private AgeSink() {}

    static KafkaSink<Age> of(Job job) {
        Properties producer = new Properties();
        // Flink asks for an hour, and a broker allows a quarter of that.
        producer.setProperty(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, "60000");
        producer.putAll(job.producerProperties());
        return KafkaSink.<Age>builder()
                .setKafkaProducerConfig(producer)
                .setRecordSerializer(new Schema(job.outputTopic()))
                .setDeliveryGuarantee(
                        job.exactlyOnce() ? DeliveryGuarantee.EXACTLY_ONCE : DeliveryGuarantee.AT_LEAST_ONCE)
                .setTransactionalIdPrefix(job.uniqueName())
                .build();
    }

    private record Schema(String topic) implements KafkaRecordSerializationSchema<Age> {
        @Override
        public ProducerRecord<byte[], byte[]> serialize(Age age, KafkaSinkContext context, @Nullable Long timestamp) {
            return new ProducerRecord<>(topic, age.key(), Receive.CODEC.print(age));
        }
    }
}
