package bench.core.spec;

import bench.core.value.Rate;
import java.time.Duration;
import java.util.Optional;

/** A rough guess at how long a fork takes, from what is usual on two cores. */
public final class Estimate {
    public static final double BROKER_START_SECONDS = 6;

    private static final double START_AND_END_SECONDS = 8;
    private static final double AUTO_WARMUP_SECONDS = 40;
    private static final int SEARCH_STEPS = 12;
    private static final double ONE_AT_A_TIME_PER_SECOND = 2500;
    private static final double UNTHROTTLED_PER_SECOND = 500_000;

    private Estimate() {}

    public static double forkSeconds(RunSpec spec) {
        boolean oneAtATime = spec.load().rate().equals(Rate.SYNC)
                || spec.throughput().flatMap(ThroughputSpec::offsetCommit).equals(Optional.of("each"));
        double perSecond = oneAtATime ? ONE_AT_A_TIME_PER_SECOND : UNTHROTTLED_PER_SECOND;
        double warmUp = spec.throughput()
                .map(counted -> counted.warmupMessages() / perSecond)
                .or(() -> spec.timing().warmUp().map(Estimate::seconds))
                .orElse(Math.min(AUTO_WARMUP_SECONDS, seconds(spec.timing().maxWarmUp())));
        // A step plays a recording whole.
        double pass = spec.load()
                .measured()
                .replay()
                .map(replay -> seconds(replay.length()))
                .orElse(0.0);
        double measured = spec.capacity()
                .map(search -> SEARCH_STEPS * 1.5 * Math.max(pass, seconds(search.step()))
                        + Math.max(pass, seconds(search.hold())))
                .or(() -> spec.load().length().map(Estimate::seconds))
                .orElse(spec.load().measured().messages() / perSecond);
        return START_AND_END_SECONDS + warmUp + measured;
    }

    private static double seconds(Duration duration) {
        return duration.toMillis() / 1000.0;
    }

    /** Such as {@code about 1 h 20 min}. */
    public static String words(double seconds) {
        long minutes = Math.round(seconds / 60);
        return "about "
                + (seconds < 90
                        ? Math.round(seconds / 5) * 5 + " s"
                        : minutes < 90 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min");
    }
}
