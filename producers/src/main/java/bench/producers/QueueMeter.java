package bench.producers;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.common.metrics.stats.CumulativeCount;
import org.apache.kafka.common.metrics.stats.CumulativeSum;

/** Totals of a producer's own {@code record-queue-time} metric, which counts once for each batch. */
record QueueMeter(Metric sum, Metric count) {

    private static final MetricName SUM = new MetricName("queue-time-total", "bench", "", Map.of());
    private static final MetricName COUNT = new MetricName("queue-time-count", "bench", "", Map.of());

    /** The published metric averages over the last minute, warm-up included, so this adds totals to its sensor. */
    static QueueMeter attachTo(KafkaProducer<?, ?> producer) {
        Metrics metrics;
        try {
            Field field = KafkaProducer.class.getDeclaredField("metrics");
            field.setAccessible(true);
            metrics = (Metrics) field.get(producer);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this kafka-clients keeps its metrics elsewhere", e);
        }
        Sensor sensor = requireNonNull(metrics.getSensor("queue-time"));
        sensor.add(SUM, new CumulativeSum());
        sensor.add(COUNT, new CumulativeCount());
        return new QueueMeter(metrics.metric(SUM), metrics.metric(COUNT));
    }

    double millis() {
        return (Double) sum.metricValue();
    }

    long batches() {
        return Math.round((Double) count.metricValue());
    }
}
