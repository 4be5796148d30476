package bench.producers;

import bench.core.Clock;
import bench.core.ledger.Delivery;
import bench.core.result.Phase;
import bench.core.spec.Load;
import bench.core.value.Rate;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** The one loop that sends every load. It keeps the schedule, and stops at the first failed send. For one thread. */
final class SendLoop {
    /** Hands a record to one of the producers, by its number. */
    interface Outlet {
        void send(int producer, ProducerRecord<byte[], byte[]> record, Callback answered);
    }

    final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Sender.Target target;
    private final Records records;
    private final Outlet outlet;
    private final Sends sends;
    private final Clock clock;
    private final BooleanSupplier wanted;
    private final ProducerTurns turns;

    /** The producers that have no send in flight, for {@code sync}. */
    private final BlockingQueue<Integer> idle = new LinkedBlockingQueue<>();

    private final Map<Phase, Integer> steps = new EnumMap<>(Phase.class);
    private long seq;
    private long lastDueMicros;

    /** A load ends early once it is no longer wanted. */
    SendLoop(Sender.Target target, Records records, Outlet outlet, Sends sends, Clock clock, BooleanSupplier wanted) {
        this.target = target;
        this.records = records;
        this.outlet = outlet;
        this.sends = sends;
        this.clock = clock;
        this.wanted = wanted;
        this.turns = new ProducerTurns(target.producers(), target.partitions(), records.topicCount());
        IntStream.range(0, target.producers()).forEach(idle::add);
    }

    boolean carryOn() {
        return wanted.getAsBoolean() && failure.get() == null;
    }

    void send(Load load) {
        Rate rate = load.rate();
        Schedule schedule = null;
        if (rate.scheduled()) {
            long seed = Schedule.seedOf(target.seed(), load.phase(), steps.merge(load.phase(), 1, Integer::sum) - 1);
            schedule = Schedule.of(load, seed).forWorker(target.slots());
        }
        boolean timed = load.startMicros() != Load.AT_ONCE;
        long sentMicros = awaitTime(load.startMicros());
        long startMicros = timed ? load.startMicros() : sentMicros;
        // A slow schedule must not start its first message on the heels of the last one.
        long anchorMicros = timed
                        || schedule == null
                        || load.arrivals() == Load.Arrivals.POISSON
                        || load.profile().isPresent()
                        || load.replay().isPresent()
                ? startMicros
                : Math.max(startMicros, lastDueMicros + 1_000_000 / rate.perSecond());
        if (carryOn()) {
            sends.step(load.phase(), startMicros);
            records.begin(load.phase());
        }
        for (long count = 0; count < load.messages() && sentMicros != Delivery.UNKNOWN; count++) {
            long dueMicros = schedule == null ? Delivery.UNKNOWN : anchorMicros + schedule.nextOffsetMicros();
            if ((timed && schedule != null ? dueMicros : sentMicros) - startMicros >= load.durationMicros()) {
                break;
            }
            sentMicros = sendNext(rate.mode() == Rate.Mode.SYNC, dueMicros);
        }
    }

    /** Returns when it was sent, or {@link Delivery#UNKNOWN} if the load ended first. */
    private long sendNext(boolean sync, long dueMicros) {
        long mySeq = seq;
        var record = records.message(target.topic(), target.partitions(), mySeq, dueMicros);
        int producer = sync ? awaitIdleProducer() : turns.next(mySeq, records.partitionOf(record));
        Callback answered = (written, cause) -> {
            if (cause == null) {
                sends.acked(mySeq, written, clock.micros());
            } else {
                sends.failed(mySeq);
                failure.compareAndSet(null, cause);
            }
            if (sync) {
                idle.add(producer);
            }
        };
        long sentMicros = awaitTime(dueMicros);
        // A producer taken for sync must be used, since only its callback gives it back.
        if (producer < 0 || (!sync && !carryOn())) {
            return Delivery.UNKNOWN;
        }
        seq++;
        lastDueMicros = Math.max(0, dueMicros);
        records.stamp(record.value(), dueMicros, sentMicros);
        sends.sent(mySeq, records.partitionOf(record), dueMicros, sentMicros);
        outlet.send(producer, record, answered);
        for (var unmeasured : records.after(mySeq)) {
            outlet.send(producer, unmeasured, (written, cause) -> failure.compareAndSet(null, cause));
        }
        return sentMicros;
    }

    /** Returns the time, which is too early if the load ended first. */
    private long awaitTime(long atMicros) {
        long nowMicros = clock.micros();
        while (nowMicros < atMicros && carryOn()) {
            clock.pause((atMicros - nowMicros) * 1000);
            nowMicros = clock.micros();
        }
        return nowMicros;
    }

    /** Returns -1 if the load ended first. */
    private int awaitIdleProducer() {
        try {
            while (carryOn()) {
                Integer producer = idle.poll(50, TimeUnit.MILLISECONDS);
                if (producer != null) {
                    return producer;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return -1;
    }

    /** Through every producer and to every partition, this many times or for as long as they are wanted. */
    void sendMarkers(int times) {
        for (int rounds = 0; rounds < times && carryOn(); rounds++) {
            for (int i = 0; i < Math.max(target.producers(), target.partitions()) && carryOn(); i++) {
                sendMarker(turns.ofMarker(i), turns.partitionOfMarker(i));
            }
            clock.pause(records.markerPauseNanos(rounds));
        }
    }

    private void sendMarker(int producer, int partition) {
        var marker = records.marker(target.topic(), partition);
        long sentMicros = clock.micros();
        records.stamp(marker.value(), sentMicros);
        outlet.send(producer, marker, (written, cause) -> {
            if (cause != null) {
                failure.compareAndSet(null, cause);
            } else if (written.hasOffset()) {
                sends.markerAcked(sentMicros, written, clock.micros());
            }
        });
    }
}
