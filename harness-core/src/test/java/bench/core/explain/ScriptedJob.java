package bench.core.explain;

import bench.core.ledger.Delivery;
import bench.core.ledger.Sighting;
import bench.core.result.Details;
import bench.core.result.Explanation;
import bench.core.spec.InputTopics;
import bench.core.summary.Summary;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** The requests of a poll loop on one partition, on a scripted clock. Its fields are its habits, in microseconds. */
final class ScriptedJob {
    static final long BROKER_MICROS = 300;
    private static final long START = 1_800_000_000_000_000L;
    private static final WireEvent.Partition IN = new WireEvent.Partition("in", 0);
    private static final WireEvent.Partition OUT = new WireEvent.Partition("out", 0);

    WireEvent.Client client = new WireEvent.Client("apache-kafka-java", "4.1.0", 4, "producer-1");
    String framework = "";
    int inputs = 4000;
    long apart = 2003;
    int burst = 1;
    LongUnaryOperator work = seq -> 20;
    long linger;
    long concurrentCall;
    long pause;
    long fetchWait;
    long emptyPoll;
    long splitRequests;
    long transactionInterval;
    boolean commitsEach;
    boolean flushesEach;
    boolean copiesTimestamps;
    boolean rebalancesWhenSlow;
    boolean relayed = true;
    int acks = -1;
    long earlierOutputs;
    double cores = 0.1;
    long mostHeld;

    private final List<WireEvent> events = new ArrayList<>();
    private final List<long[]> batch = new ArrayList<>();
    private long[] seen = new long[0];

    private long committed(long seq) {
        return START + seq / burst * burst * apart;
    }

    private static WireEvent.Timing call(long asked, long answered) {
        return new WireEvent.Timing(asked, asked, answered, answered + 10);
    }

    private void play() {
        seen = new long[inputs];
        long now = START - 1000;
        for (int next = 0; next < inputs; ) {
            if (emptyPoll > 0) {
                events.add(new WireEvent.Fetch(
                        call(now, now + emptyPoll), client, (int) (emptyPoll / 1000), 1, List.of()));
                now += emptyPoll + 20;
            }
            long asked = now + splitRequests;
            long answered = Math.max(asked + fetchWait, committed(next)) + 100;
            int end = next;
            while (end < inputs && committed(end) < answered) {
                end++;
            }
            var timing = new WireEvent.Timing(now, asked, answered, answered + 10);
            events.add(new WireEvent.Fetch(
                    timing,
                    client,
                    500,
                    fetchWait > 0 ? 100_000 : 1,
                    List.of(new WireEvent.Offsets(IN, next, end - 1))));
            for (now = answered + 20; next < end; next++) {
                now = handle(next, now);
            }
            now += pause;
        }
        send();
    }

    private long handle(int seq, long from) {
        long now = from + work.applyAsLong(seq);
        long done = now + concurrentCall;
        if (rebalancesWhenSlow && now - from > 100_000) {
            events.add(new WireEvent.Call(call(now - 5000, now - 1000), client, 1, WireEvent.Purpose.REBALANCE));
        }
        if (!batch.isEmpty() && done > batch.get(0)[1] + linger) {
            send();
        }
        batch.add(new long[] {seq, done});
        if (flushesEach) {
            send();
            now += BROKER_MICROS + 30;
        } else if (commitsEach) {
            events.add(new WireEvent.Call(call(now + 20, now + 1000), client, 1, WireEvent.Purpose.OFFSET_COMMIT));
            now += 1020;
        }
        return now;
    }

    private void send() {
        if (batch.isEmpty()) {
            return;
        }
        List<long[]> records = List.copyOf(batch);
        batch.clear();
        long asked = records.get(0)[1] + linger + 10;
        long visible = asked + BROKER_MICROS;
        long first = acks == 0 ? 0 : records.get(0)[0];
        var offsets = new WireEvent.Offsets(OUT, first, first + records.size() - 1);
        var written = new WireEvent.Batch(
                offsets, index -> (copiesTimestamps ? committed(records.get(index)[0]) : records.get(index)[1]) / 1000);
        events.add(new WireEvent.Produce(
                call(asked, acks == 0 ? asked : visible), client, acks, transactionInterval > 0, List.of(written)));
        if (transactionInterval > 0) {
            visible = (visible / transactionInterval + 1) * transactionInterval;
            events.add(new WireEvent.Call(call(visible, visible + 500), client, 1, WireEvent.Purpose.END_TRANSACTION));
            visible += 500;
        }
        for (long[] record : records) {
            seen[(int) record[0]] = visible + 200;
        }
    }

    double meanMillis() {
        return IntStream.range(0, inputs)
                        .mapToLong(seq -> seen[seq] - committed(seq))
                        .average()
                        .orElseThrow()
                / 1000;
    }

    /** Hands everything to a tracer as the time passes. */
    Summary summary() {
        play();
        Tracer tracer = new Tracer(
                new InputTopics(List.of("in"), 100),
                new Tracer.Subject(
                        framework,
                        true,
                        framework.isEmpty(),
                        true,
                        false,
                        stretch -> cores,
                        stretch -> new Tracer.Stops(throttledPeriods, 50_000 * throttledPeriods)));
        Deque<WireEvent> toCome = new ArrayDeque<>(events.stream()
                .filter(any -> relayed)
                .sorted(Comparator.comparingLong(event -> event.timing().forwarded()))
                .toList());
        for (int seq = 0; seq < inputs; seq++) {
            while (!toCome.isEmpty() && toCome.element().timing().forwarded() <= seen[seq]) {
                tracer.heard(toCome.remove());
            }
            long commit = committed(seq);
            tracer.seen(new Sighting(seq, OUT.topic(), OUT.partition(), earlierOutputs + seq, seen[seq]));
            tracer.add(new Input(
                    seq,
                    0,
                    seq,
                    commit - 200,
                    commit - 200,
                    commit / 1000,
                    commit,
                    commit + 100,
                    Delivery.UNKNOWN,
                    seen[seq]));
            if (seq % 50 == 0) {
                tracer.advance(seen[seq], committed(seq + 1) - 200);
                mostHeld = Math.max(mostHeld, tracer.size());
            }
        }
        toCome.forEach(tracer::heard);
        Summary step = Summary.none(START);
        tracer.addTo(step);
        return step;
    }

    Explanation explain() {
        return new Details(summary().details).find(Explanation.class).orElseThrow();
    }

    /** As its control group would tell. */
    long throttledPeriods;
}
