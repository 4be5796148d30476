package bench.core.explain;

import bench.core.result.TracePart;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** One kind of waiting, of which each rule takes what the rules before it have left. */
final class Unclaimed {
    private final List<Trace> traces;
    private final ToLongBiFunction<Trace, Intervals> overlap;
    private final long[] whole;
    private final long[] claimed;
    private Intervals covered = Intervals.NONE;

    private Unclaimed(List<Trace> traces, ToLongFunction<Trace> length, ToLongBiFunction<Trace, Intervals> overlap) {
        this.traces = traces;
        this.overlap = overlap;
        this.whole = traces.stream().mapToLong(length).toArray();
        this.claimed = new long[whole.length];
    }

    /** Whether an input waits at the broker or in the client's queue depends only on how far ahead the client fetches. */
    static Unclaimed forTheJob(List<Trace> traces) {
        return new Unclaimed(
                traces,
                trace -> trace.length(TracePart.NOT_ASKING) + trace.length(TracePart.JOB),
                (trace, times) ->
                        times.overlap(trace.readable, trace.asked) + times.overlap(trace.delivered, trace.done));
    }

    static Unclaimed inTheProducer(List<Trace> traces) {
        return new Unclaimed(
                traces,
                trace -> trace.length(TracePart.PRODUCER),
                (trace, times) -> times.overlap(trace.done, trace.sent));
    }

    /** Returns the microseconds of each trace that fall in these times. */
    long[] claim(Intervals times) {
        covered = covered.with(times);
        return take(index -> overlap.applyAsLong(traces.get(index), covered));
    }

    long[] claimAll(Predicate<Trace> of) {
        return take(index -> of.test(traces.get(index)) ? whole[index] : 0);
    }

    long[] claimShare(double share) {
        return take(index -> Math.round(Math.min(1, share) * whole[index]));
    }

    private long[] take(IntToLongFunction upTo) {
        long[] taken = new long[whole.length];
        for (int index = 0; index < taken.length; index++) {
            taken[index] = Math.max(0, upTo.applyAsLong(index) - claimed[index]);
            claimed[index] += taken[index];
        }
        return taken;
    }

    long left(int index) {
        return whole[index] - claimed[index];
    }

    double meanLeft() {
        return IntStream.range(0, whole.length).mapToLong(this::left).average().orElse(0);
    }

    /** Whether most of this time has had its cause. */
    boolean covers(Intervals.Interval time) {
        return 2 * covered.overlap(time) > time.length();
    }
}
