package bench.producers;

import bench.api.internal.Payloads;
import bench.core.result.Phase;
import bench.core.spec.InputTopics;
import bench.core.spec.PayloadSpec;
import bench.core.spec.RunSpec;
import bench.core.workload.Workload;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Makes what a sender sends. A record is made first and stamped afterwards, just before its send. For one thread. */
public interface Records {
    ProducerRecord<byte[], byte[]> message(String topic, int partitions, long seq);

    /** The same, where the time at which it is due matters. That is {@code Delivery.UNKNOWN} without a schedule. */
    default ProducerRecord<byte[], byte[]> message(String topic, int partitions, long seq, long dueMicros) {
        return message(topic, partitions, seq);
    }

    /** The size of the generated values from now on. It is never below the one that they began with. */
    default void resize(int bytes) {}

    /** Hears that a message goes out with another value, which is one of so many. */
    default void replaced(long seq, byte @Nullable [] value, int payloads) {}

    /** Those that its messages go to. */
    default int topicCount() {
        return 1;
    }

    /** Whether the key of this message chooses its partition. The others go to the partitions in turn. */
    default boolean partitionedByKey(long seq) {
        return false;
    }

    /** As the ledger numbers it. */
    default int partitionOf(ProducerRecord<byte[], byte[]> record) {
        return record.partition();
    }

    /** What is sent along with a message, and is not measured. */
    default List<ProducerRecord<byte[], byte[]>> after(long seq) {
        return List.of();
    }

    /** One that is not measured, and shows that the job is at work on a partition. */
    ProducerRecord<byte[], byte[]> marker(String topic, int partition);

    /** Takes the value of the record that was made last. */
    void stamp(byte[] value, long sentMicros);

    /** The same for a message, whose time to be due is {@code Delivery.UNKNOWN} without a schedule. */
    default void stamp(byte[] value, long dueMicros, long sentMicros) {
        stamp(value, sentMicros);
    }

    /** The messages that follow are of this phase. */
    default void begin(Phase phase) {}

    /** The time between two rounds of markers, after this many. */
    default long markerPauseNanos(int rounds) {
        return 100_000_000;
    }

    /** What the ledger is to note of the message that was stamped last, to check its output by. */
    default long expected(long sentMicros) {
        return 0;
    }

    /** Where Kafka's Java producer would put a key. */
    static int partitionOf(byte[] key, int partitions) {
        return Utils.toPositive(Utils.murmur2(key)) % partitions;
    }

    /** The messages that the bundled engines parse. */
    static Records of(Payloads payloads, Workload workload, PayloadSpec spec) {
        return workload.stateful()
                .<Records>map(events -> new EventRecords(payloads, events, spec))
                .orElseGet(() -> spec.partitionedByKey() ? new KeyedRecords(payloads, spec) : of(payloads));
    }

    /** The same for a fork's topics, with the sizes and the recording of its load. */
    static Records of(Payloads payloads, RunSpec spec, InputTopics topics) {
        Records plain = of(payloads, spec.workload(), spec.payload());
        return ShapedRecords.of(
                topics.names().size() > 1 ? new SpreadRecords(plain, payloads, topics, spec.payload()) : plain, spec);
    }

    /** The same, to the partitions in turn. */
    static Records of(Payloads payloads) {
        return new PlainRecords(payloads);
    }
}
