package bench.core.stats;

import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;

/** Doubles, bisects to 5%, then confirms with a longer hold. It knows nothing of how a rate is tried. */
public final class CapacitySearch {
    public enum Outcome {
        MET,
        MISSED,
        /** It missed, and stalls of the sender, the broker or the host may be the only reason. */
        DISTURBED,
        /** A backlog grew, so a higher rate is no use. */
        OVERLOADED,
        /** The rate could not be tried, which ends the search. */
        FAILED
    }

    /** Applies a rate, for a step or for the longer hold. */
    public interface Trials {
        Outcome attempt(long rate, boolean hold);

        /** Whether the last attempt missed by clearly more than all of those up to this rate. */
        default boolean missedByMore(long lowerRate) {
            return true;
        }

        /** Whether the last attempt was clearly slower than all those at higher rates, as a job is that fills a batch. */
        default boolean slowerThanAtHigherRates() {
            return false;
        }
    }

    /**
     * The end of a search.
     *
     * @param rate met in a hold; 0 if none was
     * @param lowestMissed above that; 0 if the highest allowed rate was met
     * @param noise whether that miss does not grow with the rate, and so is no limit of capacity
     */
    public record Found(long rate, long lowestMissed, boolean noise) {}

    private static final double PRECISION = 0.05;

    /** How far from the start, either way, a rate that meets the objective is looked for. */
    private static final int REACH = 16;

    private final long start;
    private final long max;
    private final Trials trials;
    private long met;
    private long missed;
    private Outcome last = Outcome.MET;

    /** How each rate did in its last attempt. */
    private final NavigableMap<Long, Outcome> outcomes = new TreeMap<>();

    private CapacitySearch(long start, long max, Trials trials) {
        this.start = start;
        this.max = max;
        this.trials = trials;
    }

    /** Nothing if a trial failed. */
    public static Optional<Found> find(long start, long max, Trials trials) {
        try {
            return Optional.of(new CapacitySearch(start, max, trials).search());
        } catch (CancellationException failed) {
            return Optional.empty();
        }
    }

    private Found search() {
        findAny();
        if (met > 0) {
            boolean limit = false;
            for (long from = 0; !limit && met > from; ) {
                while (missed == 0 && met < max) {
                    narrow(Math.min(max, met * 2), false);
                }
                from = met;
                limit = missed == 0 || growsWithTheRate(false);
            }
            if (!limit) {
                return new Found(0, missed, true);
            }
            long checked = missed == 0 ? Long.MAX_VALUE : missed;
            bisect(false);
            confirm();
            long lowest = missed;
            if (met > 0 && lowest > 0 && 2 * lowest < checked && !growsWithTheRate(true)) {
                return new Found(0, lowest, true);
            }
        }
        return outcomes.entrySet().stream()
                .filter(tried -> met == 0 && tried.getValue() == Outcome.DISTURBED)
                .map(tried -> new Found(0, tried.getKey(), true))
                .findFirst()
                .orElse(new Found(met, missed, false));
    }

    /**
     * A miss with no backlog is a limit only if twice or four times the rate misses by more. If one of those is met, the
     * search can go on from there. The harness's own queues grow too steeply to need the second look.
     */
    private boolean growsWithTheRate(boolean hold) {
        long miss = missed;
        Outcome how = outcomes.get(miss);
        long rate = miss;
        long top = miss * (how == Outcome.DISTURBED ? 2 : 4);
        while (how != Outcome.OVERLOADED && rate < Math.min(max, top)) {
            rate = Math.min(max, rate * 2);
            Outcome outcome = attempt(rate, hold);
            if (outcome == Outcome.MET) {
                met = rate;
                missed = 0;
                return false;
            } else if (outcome == Outcome.OVERLOADED || trials.missedByMore(miss)) {
                return true;
            }
        }
        return how != Outcome.DISTURBED && rate < top;
    }

    private Outcome attempt(long rate, boolean hold) {
        Outcome outcome = trials.attempt(rate, hold);
        if (outcome == Outcome.FAILED) {
            throw new CancellationException();
        }
        outcomes.put(rate, outcome);
        return outcome;
    }

    /** Some frameworks hold a record until the next one comes, and so are quicker at higher rates. */
    private void findAny() {
        narrow(start, false);
        boolean roomAbove = last != Outcome.OVERLOADED;
        while (met == 0
                && worthTrying(missed / 2, start)
                && !(roomAbove && last == Outcome.MISSED && trials.slowerThanAtHigherRates())) {
            note(missed / 2, false);
        }
        for (long rate = start; met == 0 && roomAbove && rate < Math.min(max, start * REACH); ) {
            rate = Math.min(max, rate * 4);
            Outcome outcome = attempt(rate, false);
            roomAbove = outcome != Outcome.OVERLOADED;
            if (outcome == Outcome.MET) {
                met = rate;
                missed = 0;
            }
        }
    }

    private boolean worthTrying(long lowerRate, long from) {
        return lowerRate >= (last == Outcome.OVERLOADED ? 1 : Math.max(1, from / REACH));
    }

    private void bisect(boolean hold) {
        while (missed > Math.max(met + 1.0, met * (1 + PRECISION))) {
            narrow((met + missed) / 2, hold);
        }
    }

    /** Short steps can flatter. Once one has, the search backs off ever faster, and only holds count. */
    private void confirm() {
        long from = Math.min(start, met);
        long rate = met;
        met = 0;
        for (double back = PRECISION; !note(rate, true); back = Math.min(1, back * 2)) {
            rate = Math.min(rate - 1, (long) Math.ceil(rate / (1 + back)));
            if (!worthTrying(rate, from)) {
                return;
            }
        }
        bisect(true);
    }

    /** A step that misses gets a second try, since one pause or one cold path would halve the answer. */
    private void narrow(long rate, boolean hold) {
        if (!hold && attempt(rate, false) == Outcome.MET) {
            met = rate;
        } else {
            note(rate, hold);
        }
    }

    private boolean note(long rate, boolean hold) {
        last = attempt(rate, hold);
        if (last == Outcome.MET) {
            met = rate;
        } else {
            missed = rate;
        }
        return last == Outcome.MET;
    }
}
