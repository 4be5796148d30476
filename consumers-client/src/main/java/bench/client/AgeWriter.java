package bench.client;

import bench.api.Age;
import bench.api.Job;
import bench.api.Message;
import bench.api.Probe;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Consume, transform, produce. Exactly once is a transaction for each poll. At least once commits offsets each
 * second, after the outputs are acknowledged.
 */
final class AgeWriter implements Consumer<ConsumerRecords<byte[], byte[]>> {
    private static final long COMMIT_EVERY_NANOS = 1_000_000_000;

    private final Job job;

    private final boolean transactional;
    private final Probe probe;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final KafkaProducer<byte[], byte[]> producer;
    private long lastCommitNanos = System.nanoTime();

    AgeWriter(Job job, int reader, KafkaConsumer<byte[], byte[]> consumer) {
        this.job = job;

        this.transactional = job.exactlyOnce();
        this.probe = job.probes().open();
        this.consumer = consumer;
        Map<String, Object> config = new HashMap<>(job.producerProperties());
        if (transactional) {
            config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, job.uniqueName() + "-" + reader);
        }
        producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
        if (transactional) {
            producer.initTransactions();
        }
    }

    @Override
    public void accept(ConsumerRecords<byte[], byte[]> records) {
        if (transactional && !records.isEmpty()) {
            producer.beginTransaction();
            records.forEach(record -> write(job, probe, producer, record));
            producer.sendOffsetsToTransaction(nextOffsets(records), consumer.groupMetadata());
            producer.commitTransaction();
        } else if (!transactional) {
            records.forEach(record -> write(job, probe, producer, record));
            if (System.nanoTime() - lastCommitNanos > COMMIT_EVERY_NANOS) {
                producer.flush();
                consumer.commitAsync();
                lastCommitNanos = System.nanoTime();
            }
        }
    }

    /** As {@code ConsumerRecords.nextOffsets}, which kafka-clients 3.9 lacks. */
    private static Map<TopicPartition, OffsetAndMetadata> nextOffsets(ConsumerRecords<byte[], byte[]> records) {
        Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();
        for (TopicPartition partition : records.partitions()) {
            var own = records.records(partition);
            next.put(partition, new OffsetAndMetadata(own.get(own.size() - 1).offset() + 1));
        }
        return next;
    }

    static void write(
            Job job, Probe probe, KafkaProducer<byte[], byte[]> producer, ConsumerRecord<byte[], byte[]> record) {
        Message person = probe.receive(
                ClientEngine.CODEC.parser(), record.value(), record.partition(), record.offset(), record.timestamp());
        if (person != null) {
            Age age = Age.of(person);
            var unused = producer.send(
                    new ProducerRecord<>(job.outputTopic(), age.key(), ClientEngine.CODEC.print(age)),
                    (metadata, cause) -> {
                        if (cause != null) {
                            job.fail(cause);
                        }
                    });
        }
    }
}
