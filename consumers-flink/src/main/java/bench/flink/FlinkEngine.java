package bench.flink;

import bench.api.Engine;
import bench.api.Job;
import bench.api.Workload;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.jspecify.annotations.Nullable;

/** A {@code KafkaSource} chained to a function that parses, on a mini cluster in this JVM or on the user's session cluster. */
public final class FlinkEngine implements Engine {
    private volatile @Nullable JobClient client;
    private volatile boolean closing;

    @Override
    public void start(Job job) throws Exception {
        Properties consumer = new Properties();
        consumer.putAll(job.consumerProperties());
        KafkaSource<RawRecord> source = KafkaSource.<RawRecord>builder()
                .setProperties(consumer)
                .setTopics(job.topic())
                .setGroupId(job.groupId())
                .setStartingOffsets(job.startsAtEnd() ? OffsetsInitializer.latest() : OffsetsInitializer.earliest())
                .setDeserializer(new RawRecord.Schema())
                .build();

        // Outside Flink's own launcher, getExecutionEnvironment is always local, whatever execution.target says.
        StreamExecutionEnvironment env = job.cluster().isPresent()
                ? new StreamExecutionEnvironment(FlinkSettings.of(job))
                : StreamExecutionEnvironment.getExecutionEnvironment(FlinkSettings.of(job));
        boolean pipeline = job.workload() == Workload.PIPELINE;
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "kafka")
                .flatMap(new Receive(job.probes(), pipeline))
                .sinkTo(pipeline ? AgeSink.of(job, env.getCheckpointConfig()) : new DiscardingSink<>());

        JobClient submitted = env.executeAsync("bench " + job.topic());
        client = submitted;
        var unused = submitted.getJobExecutionResult().whenComplete((result, cause) -> {
            if (!closing) {
                job.fail(cause == null ? new IllegalStateException("the Flink job ended") : cause);
            }
        });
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
