package bench.producers;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.common.metrics.stats.CumulativeCount;
import org.apache.kafka.common.metrics.stats.CumulativeSum;

/** Totals of the producers' own {@code record-queue-time} metric, which counts once for each batch. */
public record QueueTime(double millis, double batches) {
    public static final QueueTime NONE = new QueueTime(0, 0);

    private static final MetricName SUM = new MetricName("queue-time-total", "bench", "", Map.of());
    private static final MetricName COUNT = new MetricName("queue-time-count", "bench", "", Map.of());

    /** The published metric averages over the last minute, warm-up included, so this adds totals to its sensor. */
    static Supplier<QueueTime> attachTo(KafkaProducer<?, ?> producer) {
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
        Metric sum = metrics.metric(SUM);
        Metric count = metrics.metric(COUNT);
        return () -> new QueueTime((Double) sum.metricValue(), (Double) count.metricValue());
    }

    QueueTime plus(QueueTime other) {
        return new QueueTime(millis + other.millis, batches + other.batches);
    }

    QueueTime minus(QueueTime other) {
        return new QueueTime(millis - other.millis, batches - other.batches);
    }
}
