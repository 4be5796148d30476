package bench.spring;

import bench.api.Age;
import bench.api.Codec;
import bench.api.Job;
import bench.api.Message;
import bench.api.Probe;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.MessageListener;

/** The listener of each workload. */
final class Listeners {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Codec CODEC = new Codec(JSON.readerFor(Message.class)::readValue, JSON::writeValueAsBytes);

    private final Job job;
    private final Probe probe;

    Listeners(Job job) {
        this.job = job;
        this.probe = job.probes().open();
    }

    MessageListener<byte[], byte[]> read() {
        return this::receive;
    }

    /** The container commits when the listener returns, so outside a transaction it waits for its outputs first. */
    BatchMessageListener<byte[], byte[]> pipeline(KafkaTemplate<byte[], byte[]> template) {
        String topic = job.outputTopic();
        return records -> {
            List<CompletableFuture<?>> sends = new ArrayList<>();
            for (ConsumerRecord<byte[], byte[]> record : records) {
                Message person = receive(record);
                if (person != null) {
                    Age age = Age.of(person);
                    sends.add(template.send(topic, age.key(), CODEC.print(age)));
                }
            }
            if (!template.isTransactional()) {
                template.flush();
                sends.forEach(CompletableFuture::join);
            }
        };
    }

    private @Nullable Message receive(ConsumerRecord<byte[], byte[]> record) {
        return probe.receive(CODEC.parser(), record.value(), record.partition(), record.offset(), record.timestamp());
    }
}
