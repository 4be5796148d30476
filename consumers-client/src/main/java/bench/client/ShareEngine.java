package bench.client;

import bench.api.Engine;
import bench.api.Job;
import bench.api.Probe;
import bench.api.Workload;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A share consumer and a poll loop for each reader. A new share group starts at the end of the topic. */
public final class ShareEngine implements Engine {
    private final Map<Thread, KafkaShareConsumer<byte[], byte[]>> readers = new ConcurrentHashMap<>();

    @Override
    public void start(Job job) {
        Map<String, Object> config = new HashMap<>(job.consumerProperties());
        config.put(ConsumerConfig.GROUP_ID_CONFIG, job.groupId());
        for (int reader = 0; reader < job.parallelism(); reader++) {
            var consumer = new KafkaShareConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
            consumer.subscribe(job.topics());
            readers.put(ClientEngine.start(job, "reader-" + reader, () -> poll(job, consumer)), consumer);
        }
    }

    /** Each poll sends the acknowledgements of the one before, so a pipeline flushes its outputs first. */
    private static void poll(Job job, KafkaShareConsumer<byte[], byte[]> consumer) {
        Probe probe = job.probes().open();
        Callback endOnError = ClientEngine.endOnError(job);
        boolean explicit = job.consumerProperties()
                .getOrDefault(ConsumerConfig.SHARE_ACKNOWLEDGEMENT_MODE_CONFIG, "")
                .strip()
                .equalsIgnoreCase("explicit");
        try (consumer;
                var producer = job.workload() == Workload.PIPELINE ? ClientEngine.producer(job) : null) {
            while (true) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
                    if (producer == null) {
                        ClientEngine.receive(probe, record);
                    } else {
                        AgeWriter.write(job, probe, producer, record, endOnError);
                    }
                    if (explicit) {
                        consumer.acknowledge(record);
                    }
                }
                if (producer != null) {
                    producer.flush();
                }
            }
        } catch (WakeupException closed) {
            // Asked to stop.
        }
    }

    @Override
    public void close() throws InterruptedException {
        readers.values().forEach(KafkaShareConsumer::wakeup);
        for (Thread thread : readers.keySet()) {
            thread.join(4_000);
        }
    }
}
