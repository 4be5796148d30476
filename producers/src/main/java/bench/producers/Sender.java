package bench.producers;

import static java.util.Objects.requireNonNull;

import bench.api.internal.Payloads;
import bench.api.internal.Threads;
import bench.api.internal.WallClock;
import bench.core.ledger.Ledger;
import bench.core.ledger.Life;
import bench.core.ledger.Phase;
import bench.core.scenario.Rate;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** One thread that applies loads to a topic through one or more producers. It stops at the first failed send. */
public final class Sender implements AutoCloseable {
    /** Where to send. Each of the producers gets the same configuration. */
    public record Target(Map<String, String> config, int producers, String topic, int partitions) {}

    private static final long MARKERS_EVERY_NANOS = 100_000_000;

    private final Target target;
    private final Payloads payloads;
    private final long seed;
    private final List<KafkaProducer<byte[], byte[]>> producers = new ArrayList<>();
    private final List<Supplier<QueueTime>> queueTimes = new ArrayList<>();
    /** The producers that have no send in flight, for {@code sync}. */
    private final BlockingQueue<KafkaProducer<byte[], byte[]>> idle = new LinkedBlockingQueue<>();

    private final SendLog log = new SendLog();
    private final AtomicReference<@Nullable Runnable> nextTask = new AtomicReference<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Thread thread;
    private final long rotation;
    private volatile boolean closed;
    private volatile @Nullable Runnable finishedTask;
    private volatile QueueTime measuredQueueTime = QueueTime.NONE;
    private @Nullable Runnable lastTask;
    private long seq;
    private final Map<Phase, Integer> steps = new EnumMap<>(Phase.class);
    private long lastDueMicros;

    public Sender(Target target, Payloads payloads, long seed) {
        this.target = target;
        this.payloads = payloads;
        this.seed = seed;
        this.rotation = (long) target.producers()
                * target.partitions()
                / BigInteger.valueOf(target.producers())
                        .gcd(BigInteger.valueOf(target.partitions()))
                        .longValue();
        try {
            for (int i = 0; i < target.producers(); i++) {
                producers.add(new KafkaProducer<>(
                        new HashMap<String, Object>(target.config()),
                        new ByteArraySerializer(),
                        new ByteArraySerializer()));
                queueTimes.add(QueueTime.attachTo(producers.get(i)));
            }
        } catch (RuntimeException e) {
            producers.forEach(producer -> producer.close(Duration.ZERO));
            throw e;
        }
        idle.addAll(producers);
        thread = Threads.daemon("bench-sender", this::work);
    }

    /** Sends markers through every producer and to every partition, until told otherwise. */
    public void sendMarkers() {
        replaceTask(() -> {
            while (carryOn()) {
                for (int i = 0; i < Math.max(producers.size(), target.partitions()) && carryOn(); i++) {
                    sendMarker(producers.get(i % producers.size()), i % target.partitions());
                }
                LockSupport.parkNanos(MARKERS_EVERY_NANOS);
            }
        });
    }

    /** Ends what is being sent and applies these loads in turn, with no gap. With none, sending pauses. */
    public void apply(Load... loads) {
        replaceTask(() -> Arrays.stream(loads).takeWhile(load -> carryOn()).forEach(this::send));
    }

    /** Whether the last loads given have been sent to their end. */
    public boolean finished() {
        return Objects.equals(finishedTask, lastTask);
    }

    public Optional<Throwable> failure() {
        return Optional.ofNullable(failure.get());
    }

    /** Of the last measured load that has ended. */
    public QueueTime measuredQueueTime() {
        return measuredQueueTime;
    }

    /** Gives the ledger the send of every message that anyone can have read so far. */
    public void drainTo(Ledger ledger) {
        log.drainTo(ledger);
    }

    private void replaceTask(Runnable task) {
        lastTask = task;
        nextTask.set(task);
        LockSupport.unpark(thread);
    }

    private boolean carryOn() {
        return nextTask.get() == null && failure.get() == null && !closed;
    }

    private void work() {
        try {
            while (!closed) {
                Runnable task = nextTask.getAndSet(null);
                if (task == null) {
                    LockSupport.park();
                } else {
                    task.run();
                    finishedTask = task;
                }
            }
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        }
    }

    private void send(Load load) {
        Schedule schedule = load.rate().scheduled()
                ? new Schedule(
                        load.rate().perSecond(),
                        load.poisson(),
                        Schedule.seedOf(seed, load.phase(), steps.merge(load.phase(), 1, Integer::sum) - 1))
                : null;
        QueueTime before = queueTime();
        long startMicros = WallClock.micros();
        // A slow schedule must not start its first message on the heels of the last one.
        long anchorMicros = schedule == null || load.poisson()
                ? startMicros
                : Math.max(startMicros, lastDueMicros + 1_000_000 / load.rate().perSecond());
        log.step(load.phase(), startMicros);
        long sentMicros = startMicros;
        for (long count = 0; count < load.messages() && sentMicros - startMicros < load.durationMicros(); count++) {
            sentMicros =
                    sendNext(load.rate(), schedule == null ? Life.UNKNOWN : anchorMicros + schedule.nextOffsetMicros());
            if (sentMicros == Life.UNKNOWN) {
                break;
            }
        }
        if (load.phase() == Phase.MEASURE) {
            measuredQueueTime = queueTime().minus(before);
        }
    }

    /** Returns when it was sent, or {@link Life#UNKNOWN} if the load ended first. */
    private long sendNext(Rate rate, long dueMicros) {
        long mySeq = seq;
        int partition = (int) (mySeq % target.partitions());
        byte[] value = payloads.value(mySeq);
        var record = new ProducerRecord<>(target.topic(), partition, payloads.key(), value);
        boolean sync = rate.mode() == Rate.Mode.SYNC;
        // The shift after each rotation lets every producer write to every partition.
        var producer =
                sync ? awaitIdleProducer() : producers.get((int) ((mySeq + mySeq / rotation) % producers.size()));
        Callback callback = (metadata, cause) -> {
            answered(mySeq, metadata, cause);
            if (sync) {
                idle.add(requireNonNull(producer));
            }
        };
        long sentMicros = WallClock.micros();
        while (sentMicros < dueMicros && carryOn()) {
            LockSupport.parkNanos((dueMicros - sentMicros) * 1000);
            sentMicros = WallClock.micros();
        }
        // A producer taken for sync must be used, since only its callback gives it back.
        if (producer == null || (!sync && !carryOn())) {
            return Life.UNKNOWN;
        }
        seq++;
        lastDueMicros = Math.max(0, dueMicros);
        payloads.stamp(value, sentMicros);
        log.sent(mySeq, partition, dueMicros, sentMicros, payloads.expectedAnswer(sentMicros));
        var unused = producer.send(record, callback);
        return sentMicros;
    }

    private void answered(long answeredSeq, RecordMetadata metadata, @Nullable Exception cause) {
        if (cause == null) {
            log.acked(answeredSeq, metadata.offset(), metadata.timestamp(), WallClock.micros());
        } else {
            log.failed(answeredSeq);
            failure.compareAndSet(null, cause);
        }
    }

    private @Nullable KafkaProducer<byte[], byte[]> awaitIdleProducer() {
        try {
            while (carryOn()) {
                var producer = idle.poll(50, TimeUnit.MILLISECONDS);
                if (producer != null) {
                    return producer;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return null;
    }

    private void sendMarker(KafkaProducer<byte[], byte[]> producer, int partition) {
        byte[] value = payloads.marker();
        long sentMicros = WallClock.micros();
        payloads.stamp(value, sentMicros);
        // Markers have a key, as a compacted topic takes nothing without one.
        var unused = producer.send(
                new ProducerRecord<>(target.topic(), partition, new byte[] {'m'}, value), (metadata, cause) -> {
                    if (cause != null) {
                        failure.compareAndSet(null, cause);
                    } else if (metadata.hasOffset()) {
                        log.markerAcked(sentMicros, metadata.timestamp(), WallClock.micros());
                    }
                });
    }

    private QueueTime queueTime() {
        return queueTimes.stream().map(Supplier::get).reduce(QueueTime.NONE, QueueTime::plus);
    }

    /** Abandons what is in flight. The failures that this causes are not logged. */
    @Override
    public void close() {
        closed = true;
        log.close();
        thread.interrupt();
        closeAll(producers);
    }

    /** A producer that waits for a frozen broker does not close at once, and must not hold up the rest. */
    static void closeAll(List<KafkaProducer<byte[], byte[]>> producers) {
        List<Thread> closing = producers.stream()
                .map(producer -> Threads.daemon("bench-close", () -> producer.close(Duration.ZERO)))
                .toList();
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(2);
        while (closing.stream().anyMatch(Thread::isAlive) && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(5_000_000);
        }
    }
}
