package bench.flink;

import bench.api.Engine;
import bench.api.Event;
import bench.api.Job;
import bench.api.Workload;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.jspecify.annotations.Nullable;

/** A {@code KafkaSource} and the job behind it, on a mini cluster in this JVM or on the user's session cluster. */
public final class FlinkEngine implements Engine {
    private volatile @Nullable JobClient client;
    private volatile boolean closing;
    private Map<String, String> decisive = Map.of();

    @Override
    public void start(Job job) throws Exception {
        Configuration config = FlinkSettings.of(job);
        decisive = FlinkSettings.decisive(job, config);
        // Outside Flink's own launcher, getExecutionEnvironment is always local, whatever execution.target says.
        StreamExecutionEnvironment env = job.cluster().isPresent()
                ? new StreamExecutionEnvironment(config)
                : StreamExecutionEnvironment.getExecutionEnvironment(config);
        if (job.workload().stateful()) {
            EventSchema schema = new EventSchema(job.probes(), job.workload() == Workload.JOIN ? job.stateBytes() : 0);
            DataStream<Event> events = env.fromSource(source(job, schema), StatefulJobs.watermarks(job), "kafka")
                    .filter(new EndWithBench<>(job.probes()));
            StatefulJobs.answers(job, events).sinkTo(Sinks.ofAnswers(job, env.getCheckpointConfig()));
        } else {
            boolean pipeline = job.workload() == Workload.PIPELINE;
            env.fromSource(source(job, new RawRecord.Schema()), WatermarkStrategy.noWatermarks(), "kafka")
                    .flatMap(new Receive(job.probes(), pipeline))
                    .sinkTo(pipeline ? Sinks.ofAges(job, env.getCheckpointConfig()) : new DiscardingSink<>());
        }
        JobClient submitted = env.executeAsync("bench " + job.topic());
        client = submitted;
        var unused = submitted.getJobExecutionResult().whenComplete((result, cause) -> {
            if (!closing) {
                job.fail(cause == null ? new IllegalStateException("the Flink job ended") : cause);
            }
        });
    }

    private static <T> KafkaSource<T> source(Job job, KafkaRecordDeserializationSchema<T> schema) {
        Properties consumer = new Properties();
        consumer.putAll(job.consumerProperties());
        return KafkaSource.<T>builder()
                .setProperties(consumer)
                .setTopics(job.topics())
                .setGroupId(job.groupId())
                .setStartingOffsets(job.startsAtEnd() ? OffsetsInitializer.latest() : OffsetsInitializer.earliest())
                .setDeserializer(schema)
                .build();
    }

    @Override
    public Map<String, String> decisiveSettings() {
        return decisive;
    }

    @Override
    public void close() throws Exception {
        closing = true;
        JobClient submitted = client;
        if (submitted != null && !submitted.getJobExecutionResult().isDone()) {
            // A cancellation is only a request, and the topics are deleted next.
            submitted
                    .cancel()
                    .thenCompose(asked -> submitted.getJobExecutionResult().handle((result, cancelled) -> true))
                    .get(4, TimeUnit.SECONDS);
        }
    }
}
