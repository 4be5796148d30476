package bench.spark;

import bench.api.Engine;
import bench.api.Job;
import bench.api.ProbeHandle;
import bench.api.Workload;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.spark.streaming.Durations;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka010.CanCommitOffsets;
import org.apache.spark.streaming.kafka010.ConsumerStrategies;
import org.apache.spark.streaming.kafka010.HasOffsetRanges;
import org.apache.spark.streaming.kafka010.KafkaRDD;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;
import org.apache.spark.streaming.kafka010.OffsetRange;
import org.jspecify.annotations.Nullable;

/** A direct stream in batches of 50 ms. */
@SuppressWarnings("deprecation") // DStreams are deprecated, and still what many jobs run on.
public final class DStreamEngine implements Engine {
    private static final long BATCH_MILLIS = 50;

    private volatile @Nullable JavaStreamingContext context;

    @Override
    public void start(Job job) throws InterruptedException {
        SparkSettings settings = new SparkSettings(job, Set.of(), false);
        JavaStreamingContext streaming = new JavaStreamingContext(
                settings.conf(),
                Durations.milliseconds(settings.intervalMillis().orElse(BATCH_MILLIS)));
        context = streaming;
        settings.awaitExecutors(streaming.sparkContext().sc());

        Map<String, Object> consumer = new HashMap<>(job.consumerProperties());
        consumer.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        consumer.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        consumer.put(ConsumerConfig.GROUP_ID_CONFIG, job.groupId());
        consumer.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, job.offsetReset());
        String outputTopic = job.workload() == Workload.PIPELINE ? job.outputTopic() : null;
        Map<String, Object> producer = new HashMap<>(job.producerProperties());
        ProbeHandle probes = job.probes();
        boolean commits = job.recovers();
        if (commits) {
            consumer.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        }
        var stream = KafkaUtils.createDirectStream(
                streaming,
                LocationStrategies.PreferConsistent(),
                ConsumerStrategies.<byte[], byte[]>Subscribe(job.topics(), consumer));
        // Transactions and compaction leave gaps in the offsets of a topic that others write to.
        boolean gaps = job.startsAtEnd();
        Duration pollTimeout = settings.pollTimeout();
        stream.foreachRDD(batch -> {
            RangeReader gapReader =
                    gaps ? new RangeReader(((KafkaRDD<?, ?>) batch.rdd()).kafkaParams(), pollTimeout) : null;
            OffsetRange[] ranges = ((HasOffsetRanges) batch.rdd()).offsetRanges();
            batch.foreachPartition(new BatchTask(probes, List.of(ranges), gapReader, outputTopic, producer));
            if (commits) {
                ((CanCommitOffsets) stream.inputDStream()).commitAsync(ranges);
            }
        });
        streaming.start();
        Termination.report(job, streaming::awaitTermination);
    }

    @Override
    public void close() {
        JavaStreamingContext streaming = context;
        if (streaming != null) {
            streaming.stop(true, false);
        }
    }
}
