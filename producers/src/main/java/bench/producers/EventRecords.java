package bench.producers;

import bench.api.Event;
import bench.api.internal.Payloads;
import bench.core.spec.Count;
import bench.core.spec.Join;
import bench.core.spec.Scenario;
import bench.core.spec.Settings;
import bench.core.spec.ShapeSettings;
import bench.core.spec.Stateful;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The inputs of a stateful workload. A record that was made may never be sent, so only its stamp moves anything on. */
final class EventRecords implements Records {
    private static final long MARKER = -1;

    private final Payloads payloads;
    private final Stateful workload;
    private final Keys keys;
    private final int keyCount;
    private final EventClock clock;

    /** Of the record that was made last. */
    private long seq = MARKER;

    private long key;
    private long eventMillis;

    /** Whether the last that was sent began a pair. A marker ends that wait, since event time runs on with the markers. */
    private boolean halfAPair;

    private long markers;

    EventRecords(Payloads payloads, Stateful workload, Scenario scenario) {
        this.payloads = payloads;
        this.workload = workload;
        this.keys = new Keys(scenario);
        this.keyCount = scenario.find(ShapeSettings.KEYS).orElse(0);
        this.clock = new EventClock(workload.window(), scenario.get(Settings.SEED));
    }

    @Override
    public ProducerRecord<byte[], byte[]> message(String topic, int partitions, long number) {
        seq = number;
        if (workload instanceof Count) {
            // The first messages give every key its state.
            key = seq < keyCount ? seq : keys.draw();
            return new ProducerRecord<>(
                    topic, Payloads.partitionOf(seq, partitions), payloads.key(), payloads.event(seq, key, 0));
        }
        int sides = 0;
        if (workload instanceof Join) {
            key = halfAPair ? seq - 1 : seq;
            boolean leftFirst = key / 2 % 2 == 0;
            sides = leftFirst == halfAPair ? Event.RIGHT : Event.LEFT;
        } else {
            key = keys.draw();
        }
        byte[] spelt = keys.spell(key);
        return new ProducerRecord<>(
                topic, Records.partitionOf(spelt, partitions), spelt, payloads.event(seq, key, sides));
    }

    /** In a join it is on both sides, and meets only itself. */
    @Override
    public ProducerRecord<byte[], byte[]> marker(String topic, int partition) {
        seq = MARKER;
        key = workload instanceof Join ? --markers : MARKER;
        return new ProducerRecord<>(
                topic, partition, keys.spell(key), payloads.event(seq, key, Event.LEFT | Event.RIGHT));
    }

    @Override
    public void stamp(byte[] value, long sentMicros) {
        halfAPair = seq != MARKER && key == seq;
        eventMillis = clock.millisAt(sentMicros);
        payloads.stamp(value, sentMicros);
        payloads.stampEventTime(value, eventMillis);
    }

    @Override
    public long expected(long sentMicros) {
        return workload.expected(seq, key, eventMillis);
    }
}
