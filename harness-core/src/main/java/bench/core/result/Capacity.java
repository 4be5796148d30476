package bench.core.result;

import static java.util.Objects.requireNonNull;

import bench.core.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The end of a search for the highest rate that meets an objective.
 *
 * @param rate 0 if no rate meets it, or there is no answer
 * @param lowestMissed the next rate up that was tried
 * @param limit what held that one back
 * @param steps every rate tried, in order
 */
@Detail.Saved(as = "capacity")
public record Capacity(long rate, @Nullable Long lowestMissed, String limit, String evidence, List<Trial> steps)
        implements Detail {
    public static final String FRAMEWORK = "framework";
    public static final String PRODUCER = "producer";
    public static final String MACHINE = "machine";
    public static final String MAX_RATE = "max-rate";

    /** Stalls that do not grow with the rate decided the steps, so there is no answer. */
    public static final String NOISE = "noise";

    /** The search failed or was interrupted. */
    public static final String UNKNOWN = "unknown";

    /**
     * One rate, tried once.
     *
     * @param overloaded whether a backlog grew, at the producer or after it
     * @param why it was not met
     * @param stolen the share of the cores' time that a virtual machine's host gave to others
     */
    public record Trial(
            long rate,
            double achieved,
            double seconds,
            boolean hold,
            boolean met,
            boolean overloaded,
            @Nullable String why,
            @Nullable String limit,
            @Nullable Double cpuLoad,
            @Nullable Double stolen,
            Map<String, SpanStats> spans) {
        public String outcome() {
            return (met ? "met" : why)
                    + (cpuLoad == null ? "" : Text.format("; cores %.0f%% busy", cpuLoad * 100))
                    + (stolen == null || stolen < 0.05 ? "" : Text.format(", %.0f%% taken by the host", stolen * 100));
        }
    }

    /** Takes 0 for a rate that there is none of. */
    public static Capacity of(long rate, long lowestMissed, List<Trial> steps) {
        for (int index = steps.size() - 1; index >= 0; index--) {
            Trial trial = steps.get(index);
            if (trial.rate() == lowestMissed && !trial.met()) {
                String evidence = "at " + Text.count(lowestMissed) + "/s " + trial.outcome();
                return new Capacity(rate, lowestMissed, requireNonNull(trial.limit()), evidence, steps);
            }
        }
        return new Capacity(rate, null, MAX_RATE, "no higher rate was tried", steps);
    }

    public static Capacity unfinished(List<Trial> steps) {
        return new Capacity(0, null, UNKNOWN, "the search did not end", steps);
    }

    public static Capacity untestable(long missed, List<Trial> steps) {
        return new Capacity(0, missed, NOISE, of(0, missed, steps).evidence(), steps);
    }

    /** Whether something else than the job ended the search. */
    public boolean atLeast() {
        return List.of(MAX_RATE, MACHINE, PRODUCER).contains(limit);
    }

    /** A rate that the job is shown not to hold. Beyond a lower bound that takes two backlogs of its own, since one can be chance. */
    public Optional<Long> beyondTheJob() {
        long met = steps.stream().filter(Trial::met).mapToLong(Trial::rate).reduce(rate, Math::max);
        return atLeast()
                ? steps.stream()
                        .filter(trial -> trial.rate() > met && trial.overloaded() && FRAMEWORK.equals(trial.limit()))
                        .map(Trial::rate)
                        .sorted()
                        .skip(1)
                        .findFirst()
                : Optional.ofNullable(lowestMissed);
    }

    /** Such as {@code at least 5,000/s}. */
    public String figure() {
        return (atLeast() && rate > 0 ? "at least " : "") + Text.count(rate) + "/s";
    }

    public String describe() {
        return switch (limit) {
            case UNKNOWN -> "unknown: " + evidence;
            case NOISE -> "the objective cannot be tested on this machine: " + evidence;
            default ->
                (rate == 0 ? "no rate meets it" : figure()) + ", limited by " + (limit.equals(MAX_RATE) ? "--" : "the ")
                        + limit + ": " + evidence;
        };
    }
}
