package bench.pekko;

import bench.api.Engine;
import bench.api.Job;
import bench.api.Message;
import bench.api.Parser;
import bench.api.Probe;
import bench.api.RefusedSetting;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.kafka.ConsumerSettings;
import org.apache.pekko.kafka.Subscriptions;
import org.apache.pekko.kafka.javadsl.Consumer;
import org.jspecify.annotations.Nullable;

/** One stream from {@code Consumer.plainSource} for each reader. */
public final class PekkoEngine implements Engine {
    private static final ObjectReader JSON = new ObjectMapper().readerFor(Message.class);
    private static final Parser PARSER = JSON::readValue;

    private volatile @Nullable ActorSystem system;
    private volatile boolean closing;

    @Override
    public void start(Job job) {
        ActorSystem actors = ActorSystem.create("bench", config(job));
        system = actors;
        ConsumerSettings<byte[], byte[]> settings = ConsumerSettings.create(
                        actors, new ByteArrayDeserializer(), new ByteArrayDeserializer())
                .withProperties(job.consumerProperties())
                .withGroupId(job.groupId())
                .withProperty(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        for (int reader = 0; reader < job.parallelism(); reader++) {
            Probe probe = job.probes().open();
            Set<TopicPartition> partitions = job.partitionsOf(reader).stream()
                    .map(p -> new TopicPartition(job.topic(), p))
                    .collect(Collectors.toSet());
            var unused = Consumer.plainSource(settings, Subscriptions.assignment(partitions))
                    .runForeach(
                            record -> probe.receive(
                                    PARSER, record.value(), record.partition(), record.offset(), record.timestamp()),
                            actors)
                    .whenComplete((done, cause) -> {
                        if (!closing) {
                            job.fail(cause == null ? new IllegalStateException("the stream ended") : cause);
                        }
                    });
        }
    }

    private static Config config(Job job) {
        Config reference = ConfigFactory.defaultReference();
        for (String key : job.engineProperties().keySet()) {
            if (!key.matches("pekko(\\.[\\w-]+)+") || !reference.hasPath(key)) {
                throw new RefusedSetting("--engine-property must be a path in Pekko's reference.conf, got " + key);
            }
        }
        return ConfigFactory.load(ConfigFactory.parseMap(job.engineProperties()));
    }

    @Override
    public void close() throws Exception {
        closing = true;
        ActorSystem actors = system;
        if (actors != null) {
            actors.terminate();
            actors.getWhenTerminated().toCompletableFuture().get(4, TimeUnit.SECONDS);
        }
    }
}
