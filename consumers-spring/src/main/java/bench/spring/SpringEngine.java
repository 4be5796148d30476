package bench.spring;

import bench.api.Engine;
import bench.api.Job;
import bench.api.RefusedSetting;
import bench.api.Subscription;
import bench.api.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.BeansException;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.support.TopicPartitionOffset;
import org.springframework.kafka.transaction.KafkaTransactionManager;

/** The listener container that stands behind a {@code @KafkaListener}, with a consumer thread for each reader. */
public final class SpringEngine implements Engine {
    private static final List<String> SETTABLE =
            List.of("ackMode", "ackCount", "ackTime", "syncCommits", "pollTimeout", "idleBetweenPolls");

    private volatile @Nullable ConcurrentMessageListenerContainer<byte[], byte[]> container;

    @Override
    public void start(Job job) {
        Map<String, Object> config = new HashMap<>(job.consumerProperties());
        config.put(ConsumerConfig.GROUP_ID_CONFIG, job.groupId());
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, job.offsetReset());
        var started = new ConcurrentMessageListenerContainer<>(
                new DefaultKafkaConsumerFactory<>(config, ByteArrayDeserializer::new, ByteArrayDeserializer::new),
                properties(job));
        started.setConcurrency(job.parallelism());
        if (!job.recovers()) {
            started.setCommonErrorHandler(new EndOnError(job));
        }
        container = started;
        started.start();
    }

    private static ContainerProperties properties(Job job) {
        ContainerProperties properties = job.subscription() == Subscription.ASSIGN
                ? new ContainerProperties(job.topics().stream()
                        .flatMap(topic -> IntStream.range(0, job.partitions())
                                .mapToObj(partition -> new TopicPartitionOffset(topic, partition)))
                        .toArray(TopicPartitionOffset[]::new))
                : new ContainerProperties(job.topics().toArray(String[]::new));
        Listeners listeners = new Listeners(job);
        if (job.workload() == Workload.PIPELINE) {
            var producers = new DefaultKafkaProducerFactory<>(
                    new HashMap<String, Object>(job.producerProperties()),
                    ByteArraySerializer::new,
                    ByteArraySerializer::new);
            if (job.exactlyOnce()) {
                producers.setTransactionIdPrefix(job.uniqueName() + "-");
                properties.setKafkaAwareTransactionManager(new KafkaTransactionManager<>(producers));
            }
            properties.setMessageListener(listeners.pipeline(new KafkaTemplate<>(producers)));
        } else {
            properties.setMessageListener(listeners.read());
        }
        job.engineProperties().forEach((key, value) -> set(properties, key, value));
        if (job.workload() == Workload.PIPELINE && properties.getAckMode() == ContainerProperties.AckMode.RECORD) {
            throw new RefusedSetting(
                    "--engine-property ackMode=RECORD does not go with a pipeline, whose listener takes batches");
        }
        return properties;
    }

    private static void set(ContainerProperties properties, String key, String value) {
        if (!SETTABLE.contains(key)) {
            throw new RefusedSetting(
                    "--engine-property must be one of the container's " + String.join(", ", SETTABLE) + ", got " + key);
        }
        try {
            new BeanWrapperImpl(properties).setPropertyValue(key, value);
        } catch (BeansException e) {
            throw new RefusedSetting("--engine-property " + key + " was refused by Spring: "
                    + e.getMostSpecificCause().getMessage());
        }
        if (properties.getAckMode().name().startsWith("MANUAL")) {
            throw new RefusedSetting(
                    "--engine-property ackMode must be one in which the container commits, got " + value);
        }
    }

    @Override
    public void close() {
        var started = container;
        if (started != null) {
            started.stop();
        }
    }
}
