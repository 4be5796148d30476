package bench.core.ledger.fault;

import bench.core.result.Detail;
import bench.core.result.Details;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A measurement in steps of a tenth of a second, from which the cost of its faults is worked out. */
public final class FaultTimeline {
    static final long MICROS = 100_000;

    /** A measurement with faults lasts at most an hour. What comes after two is filed under the last. */
    private static final int MAX_TICKS = 72_000;

    /** One step. */
    static final class Tick {
        /** The longest latency of the messages that were due in it. */
        long worstMicros;

        /** Of the messages that were due in it. */
        long lost;

        /** The deliveries that were counted as lost in it lie between these. */
        long firstLost = Long.MAX_VALUE;

        long lastLost = -1;

        /** Whether a message that was due in it never came through. */
        boolean incomplete;

        long done;

        /** How many deliveries came through again in it, by which of their repeats that was. */
        final NavigableMap<Integer, Long> repeats = new TreeMap<>();

        /** The longest stall that ended in it. */
        long stallMicros;
    }

    /**
     * A worker's steps, for another process.
     *
     * @param repeats by step, of those that have any
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and an hour has 36,000 steps.
    public record Packed(
            long[] worstMicros,
            long[] lost,
            long[] done,
            long[] stallMicros,
            int[] incomplete,
            Map<Integer, Map<Integer, Long>> repeats) {}

    private final List<Tick> ticks = new ArrayList<>();
    private final List<InjectedFault> faults = new ArrayList<>();
    private final List<Stalls> lanes;

    private long startMicros = Long.MAX_VALUE;

    private final Repeats repeats = new Repeats();

    /** Whether the job may write several outputs for an input, as the user's own may. */
    final boolean fansOut;

    public FaultTimeline(int lanes, boolean fansOut) {
        this.fansOut = fansOut;
        this.lanes =
                Stream.generate(() -> new Stalls(this::stalled)).limit(lanes).toList();
    }

    private void stalled(long endMicros, long lengthMicros) {
        Tick tick = at(endMicros);
        tick.stallMicros = Math.max(tick.stallMicros, lengthMicros);
    }

    public void begin(long atMicros) {
        startMicros = atMicros;
    }

    long startMicros() {
        return startMicros;
    }

    /** Once every delivery is recorded. Takes the time of the last measured send. */
    List<Tick> finish(long endMicros) {
        lanes.forEach(lane -> lane.finish(endMicros));
        return ticks;
    }

    private Tick at(long micros) {
        int index = micros <= startMicros ? 0 : (int) Math.min(MAX_TICKS, (micros - startMicros) / MICROS);
        while (ticks.size() <= index) {
            ticks.add(new Tick());
        }
        return ticks.get(index);
    }

    /** Takes the measured deliveries in send order. One that never came through has a negative time for that. */
    public void record(int lane, long dueMicros, long doneMicros) {
        Tick due = at(dueMicros);
        if (doneMicros >= 0) {
            due.worstMicros = Math.max(due.worstMicros, doneMicros - dueMicros);
            at(doneMicros).done++;
            lanes.get(lane).came(dueMicros, doneMicros);
        } else {
            due.incomplete = true;
            lanes.get(lane).neverCame(dueMicros);
        }
    }

    /** It is not lost, but a job that gives up all its inputs is stalled until it answers one. */
    public void deadLettered(int lane, long dueMicros) {
        lanes.get(lane).neverCame(dueMicros);
    }

    /** A fault may also take messages of the warm-up, which are filed under the first step. */
    public void lost(long delivery, long dueMicros, long count) {
        Tick tick = at(dueMicros);
        tick.lost += count;
        tick.firstLost = Math.min(tick.firstLost, delivery);
        tick.lastLost = Math.max(tick.lastLost, delivery);
    }

    /** A delivery that was given up has come after all. */
    public void found(long delivery) {
        ticks.stream()
                .filter(tick -> tick.lost > 0 && tick.firstLost <= delivery && delivery <= tick.lastLost)
                .findFirst()
                .ifPresent(tick -> tick.lost--);
    }

    public void repeat(long delivery, long atMicros) {
        int number = fansOut ? repeats.add(delivery) : 1;
        if (atMicros >= startMicros) {
            at(atMicros).repeats.merge(number, 1L, Long::sum);
        }
    }

    public void add(InjectedFault fault) {
        faults.add(fault);
    }

    /** Takes the time of the last measured send. */
    public Packed packed(long endMicros) {
        List<Tick> all = finish(endMicros);
        Function<ToLongFunction<Tick>, long[]> column =
                field -> all.stream().mapToLong(field).toArray();
        Map<Integer, Map<Integer, Long>> again = new TreeMap<>();
        IntStream.range(0, all.size())
                .filter(step -> !all.get(step).repeats.isEmpty())
                .forEach(step -> again.put(step, all.get(step).repeats));
        return new Packed(
                column.apply(tick -> tick.worstMicros),
                column.apply(tick -> tick.lost),
                column.apply(tick -> tick.done),
                column.apply(tick -> tick.stallMicros),
                IntStream.range(0, all.size())
                        .filter(step -> all.get(step).incomplete)
                        .toArray(),
                again);
    }

    /** Of a timeline that began at the same time. The longest stall of a partition is that of the worker whose message waited first. */
    public void add(Packed other) {
        for (int step = 0; step < other.done().length; step++) {
            Tick tick = at(startMicros + step * MICROS);
            tick.worstMicros = Math.max(tick.worstMicros, other.worstMicros()[step]);
            tick.stallMicros = Math.max(tick.stallMicros, other.stallMicros()[step]);
            tick.lost += other.lost()[step];
            tick.done += other.done()[step];
            other.repeats()
                    .getOrDefault(step, Map.of())
                    .forEach((number, count) -> tick.repeats.merge(number, count, Long::sum));
        }
        IntStream.of(other.incomplete()).forEach(step -> ticks.get(step).incomplete = true);
    }

    /** The cost of each fault, and the timeline itself. Takes the time of the last measured send. */
    public List<Detail> details(long endMicros) {
        List<Detail> details = new ArrayList<>(FaultCosts.of(this, endMicros, faults));
        details.add(new Details.FineTimeline(
                MICROS / 1000.0,
                ticks.stream().map(tick -> tick.worstMicros / 1000.0).toList(),
                ticks.stream().map(tick -> tick.done).toList()));
        return details;
    }
}
