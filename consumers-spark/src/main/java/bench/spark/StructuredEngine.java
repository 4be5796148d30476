package bench.spark;

import bench.api.Engine;
import bench.api.Job;
import bench.api.Workload;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.RealTimeTrigger;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.jspecify.annotations.Nullable;

/** One Structured Streaming query. Its three modes differ in the trigger, and real-time mode in how it counts. */
public abstract class StructuredEngine implements Engine {
    private static final Set<String> SOURCE_OPTIONS = Set.of("kafkaConsumer.pollTimeoutMs", "failOnDataLoss");
    private static final Set<String> BATCH_OPTIONS = Set.of(
            "maxOffsetsPerTrigger",
            "minOffsetsPerTrigger",
            "maxTriggerDelay",
            "minPartitions",
            "maxRecordsPerPartition");

    private final String outputMode;
    private final Set<String> sourceOptions = new HashSet<>(SOURCE_OPTIONS);
    private volatile @Nullable SparkSession session;
    private volatile @Nullable StreamingQuery query;
    private Map<String, String> decisive = Map.of();

    StructuredEngine(String outputMode, Set<String> moreSourceOptions) {
        this.outputMode = outputMode;
        sourceOptions.addAll(moreSourceOptions);
    }

    abstract Trigger trigger(long intervalMillis);

    abstract long usualIntervalMillis();

    /** Whether a record passes through a shuffle and an aggregation as it arrives. */
    boolean streamsThroughShuffles() {
        return false;
    }

    @Override
    public void start(Job job) throws TimeoutException, InterruptedException {
        SparkSettings settings = new SparkSettings(job, sourceOptions, streamsThroughShuffles());
        long intervalMillis = settings.intervalMillis().orElse(usualIntervalMillis());
        Trigger trigger = trigger(intervalMillis);
        SparkSession spark = SparkSession.builder().config(settings.conf()).getOrCreate();
        session = spark;
        decisive = settings.decisive(intervalMillis);
        settings.awaitExecutors(spark.sparkContext());

        Map<String, String> source = new HashMap<>(settings.sourceOptions());
        job.consumerProperties().forEach((key, value) -> source.put("kafka." + key, value));
        Dataset<Row> records = spark.readStream()
                .format("kafka")
                .options(source)
                .option("subscribe", String.join(",", job.topics()))
                .option("startingOffsets", job.offsetReset())
                .option(job.groupId().equals(job.uniqueName()) ? "groupIdPrefix" : "kafka.group.id", job.groupId())
                .load()
                .selectExpr("value", "partition", "offset", "unix_millis(timestamp)");
        StreamingQuery started = sink(records, job)
                .outputMode(outputMode)
                .trigger(trigger)
                .option("checkpointLocation", job.workDir().toString())
                .start();
        query = started;
        Termination.report(job, started::awaitTermination);
    }

    private DataStreamWriter<Row> sink(Dataset<Row> records, Job job) {
        Receive receive = new Receive(job.probes());
        if (job.workload() == Workload.READ) {
            return records.writeStream().foreach(receive);
        }
        Map<String, String> options = new HashMap<>(Map.of("topic", job.outputTopic()));
        job.producerProperties().forEach((key, value) -> options.put("kafka." + key, value));
        Dataset<Row> outputs = job.workload().stateful()
                ? StatefulQueries.outputs(job, records, streamsThroughShuffles())
                : records.map(receive, Encoders.tuple(Encoders.BINARY(), Encoders.BINARY()))
                        .toDF("key", "value")
                        .where("length(value) > 0");
        return outputs.writeStream().format("kafka").options(options);
    }

    @Override
    public Map<String, String> decisiveSettings() {
        return decisive;
    }

    @Override
    public void close() throws TimeoutException {
        StreamingQuery started = query;
        if (started != null) {
            started.stop();
        }
        SparkSession spark = session;
        if (spark != null) {
            spark.stop();
        }
    }

    /** Each batch starts as soon as the last has ended. */
    public static final class MicroBatch extends StructuredEngine {
        public MicroBatch() {
            super("append", BATCH_OPTIONS);
        }

        @Override
        Trigger trigger(long intervalMillis) {
            return Trigger.ProcessingTime(intervalMillis);
        }

        @Override
        long usualIntervalMillis() {
            return 0;
        }
    }

    /** Tasks that never end, with a checkpoint each second. */
    public static final class Continuous extends StructuredEngine {
        public Continuous() {
            super("append", Set.of());
        }

        @Override
        Trigger trigger(long intervalMillis) {
            return Trigger.Continuous(intervalMillis);
        }

        @Override
        long usualIntervalMillis() {
            return 1000;
        }
    }

    /** Long batches whose tasks pass each record on as it arrives. */
    public static final class RealTime extends StructuredEngine {
        public RealTime() {
            super("update", Set.of());
        }

        @Override
        Trigger trigger(long intervalMillis) {
            return Trigger.RealTime(intervalMillis);
        }

        @Override
        long usualIntervalMillis() {
            return ((RealTimeTrigger) Trigger.RealTime()).batchDurationMs();
        }

        @Override
        boolean streamsThroughShuffles() {
            return true;
        }
    }
}
