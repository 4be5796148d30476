package bench.overhead;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A consumer's plug-in that spins for {@code delay.micros} before it hands records over: a regression of a known size. */
public final class Delay implements ConsumerInterceptor<byte[], byte[]> {
    private long nanos;

    @Override
    public void configure(Map<String, ?> settings) {
        nanos = 1000 * Long.parseLong(String.valueOf(settings.get("delay.micros")));
    }

    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
        long end = System.nanoTime() + nanos;
        while (System.nanoTime() - end < 0) {
            Thread.onSpinWait();
        }
        return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void close() {}
}
