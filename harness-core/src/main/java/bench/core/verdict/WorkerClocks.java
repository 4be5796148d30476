package bench.core.verdict;

import bench.core.ledger.Bounds;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * What to take off each worker's times. The workers are held against one witness, whose own error cancels out of every
 * span: the coordinator, or a broker where that gives the closer bounds, as it does for a laptop far from its cluster.
 */
public final class WorkerClocks {
    private final boolean byBroker;
    private final List<Long> aheadOfWitness;
    private final long brokerMicros;
    private final long[] errors;

    /** Takes how far each worker is ahead of the coordinator, and of the broker if the topic has its timestamps. */
    public WorkerClocks(List<Bounds> ofCoordinator, List<Bounds> ofBroker) {
        byBroker = !ofBroker.isEmpty() && widest(ofBroker) < widest(ofCoordinator);
        aheadOfWitness = guesses(byBroker ? ofBroker : ofCoordinator);
        brokerMicros = ofBroker.isEmpty()
                ? 0
                : guesses(ofCoordinator).get(0) - guesses(ofBroker).get(0);
        errors = new long[ofCoordinator.size()];
        recheck(ofCoordinator, ofBroker);
    }

    private static long widest(List<Bounds> clocks) {
        return clocks.stream()
                .mapToLong(clock -> clock.errorOf(clock.middle()))
                .max()
                .orElseThrow();
    }

    /** Clocks that may well agree get the same correction, since different ones would only add error. */
    private static List<Long> guesses(List<Bounds> clocks) {
        long common = common(clocks);
        return clocks.stream()
                .map(clock -> clock.holds(common) ? common : clock.middle())
                .toList();
    }

    /** An offset that the most clocks may have: zero if it is one. */
    private static long common(List<Bounds> clocks) {
        LongFunction<List<Bounds>> holding =
                micros -> clocks.stream().filter(clock -> clock.holds(micros)).toList();
        List<Bounds> most = clocks.stream()
                .map(clock -> holding.apply(clock.lowerMicros()))
                .max(Comparator.comparingInt(List::size))
                .orElseThrow();
        return holding.apply(0).size() >= most.size()
                ? 0
                : most.stream().reduce(Bounds::and).orElseThrow().middle();
    }

    /** Takes later bounds. A clock that has drifted from the others is known that much less well. */
    public void recheck(List<Bounds> ofCoordinator, List<Bounds> ofBroker) {
        List<Bounds> left = IntStream.range(0, errors.length)
                .mapToObj(worker ->
                        (byBroker ? ofBroker : ofCoordinator).get(worker).minus(aheadOfWitness.get(worker)))
                .toList();
        long driftOfWitness = common(left);
        Arrays.setAll(
                errors, worker -> Math.max(errors[worker], left.get(worker).errorOf(driftOfWitness)));
    }

    /** How far a worker's clock is ahead of the coordinator's. */
    public long offsetMicros(int worker) {
        return aheadOfWitness.get(worker) + (byBroker ? brokerMicros : 0);
    }

    public long errorMicros(int worker) {
        return errors[worker];
    }

    /** How far the broker's clock is ahead of the corrected ones. */
    public long brokerMicros() {
        return brokerMicros;
    }
}
