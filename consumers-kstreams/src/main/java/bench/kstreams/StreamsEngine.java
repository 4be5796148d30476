package bench.kstreams;

import bench.api.Engine;
import bench.api.Job;
import bench.api.RefusedSetting;
import bench.api.Subscription;
import bench.api.Workload;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.jspecify.annotations.Nullable;

/** One topology, with a stream thread for each reader. */
public final class StreamsEngine implements Engine {
    private volatile @Nullable KafkaStreams streams;
    private Map<String, String> decisive = Map.of();

    @Override
    public void start(Job job) throws ExecutionException, InterruptedException {
        StreamsConfig config = config(job);
        decisive = Map.of(
                "producer.linger.ms",
                String.valueOf(config.getProducerConfigs("").get(ProducerConfig.LINGER_MS_CONFIG)),
                StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG,
                String.valueOf(config.getLong(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG)),
                StreamsConfig.COMMIT_INTERVAL_MS_CONFIG,
                String.valueOf(config.getLong(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG)));
        Topology topology = topology(job);
        if (job.workload().stateful()) {
            InternalTopics.createThoseRefused(job, topology.describe());
        }
        KafkaStreams started = new KafkaStreams(topology, config);
        streams = started;
        started.setUncaughtExceptionHandler(cause -> {
            if (job.recovers()) {
                return StreamThreadExceptionResponse.REPLACE_THREAD;
            }
            job.fail(cause);
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        started.start();
        // The first thread to join takes every partition. Wait out the rebalances, under the run's start deadline.
        // One that has started again gets no task until the group has given its dead self up.
        while (!job.recovers()
                && (started.state() != KafkaStreams.State.RUNNING
                        || started.metadataForLocalThreads().stream()
                                .anyMatch(thread -> thread.activeTasks().isEmpty()))) {
            Thread.sleep(50);
        }
    }

    @Override
    public Map<String, String> decisiveSettings() {
        return decisive;
    }

    private static Topology topology(Job job) {
        StreamsBuilder builder = new StreamsBuilder();
        if (job.workload().stateful()) {
            new StatefulTopology(job).addTo(builder);
            return builder.build();
        }
        boolean pipeline = job.workload() == Workload.PIPELINE;
        var ages = builder.stream(job.topics(), Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
                .process(() -> new ReceiveProcessor(job.probes().open(), pipeline));
        if (pipeline) {
            ages.to(job.outputTopic(), Produced.with(Serdes.ByteArray(), Serdes.ByteArray()));
        }
        return builder.build();
    }

    private static StreamsConfig config(Job job) {
        Map<String, Object> config = new HashMap<>(job.clientProperties());
        if (job.workload().stateful()) {
            // A cache would hold counts back until the next commit, and then write only each key's last.
            config.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
            config.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, job.replicas());
        }
        job.consumerProperties().forEach((key, value) -> config.put(StreamsConfig.consumerPrefix(key), value));
        // Streams has a setting of its own for that.
        config.remove(StreamsConfig.consumerPrefix(ConsumerConfig.GROUP_PROTOCOL_CONFIG));
        if (job.subscription() == Subscription.STREAMS) {
            config.put(StreamsConfig.GROUP_PROTOCOL_CONFIG, Subscription.STREAMS.word());
        }
        job.engineProperties().forEach((key, value) -> {
            if (!StreamsConfig.configDef().names().contains(key)) {
                throw new RefusedSetting("--engine-property must be a Kafka Streams setting, got " + key);
            }
            config.put(key, value);
        });
        job.producerProperties().forEach((key, value) -> config.put(StreamsConfig.producerPrefix(key), value));
        if (job.exactlyOnce()) {
            config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        }
        config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG), job.offsetReset());
        // Before 4.2 Streams turns this off, and its option to leave on close removes only static members.
        config.put(StreamsConfig.mainConsumerPrefix("internal.leave.group.on.close"), true);
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, job.groupId());
        config.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, job.parallelism());
        config.put(StreamsConfig.STATE_DIR_CONFIG, job.workDir().toString());
        try {
            return new StreamsConfig(config);
        } catch (ConfigException e) {
            throw new RefusedSetting("A property was refused by Kafka Streams: " + e.getMessage());
        }
    }

    @Override
    @SuppressWarnings({"deprecation", "removal"}) // The options that replace these came with 4.2.
    public void close() {
        KafkaStreams started = streams;
        if (started != null) {
            started.close(new KafkaStreams.CloseOptions()
                    .timeout(Duration.ofSeconds(4))
                    .leaveGroup(true));
        }
    }
}
