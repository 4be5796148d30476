package bench.core.spec;

import java.time.Duration;

/** A rough guess at how long a fork takes, from what is usual on two cores. */
public final class Estimate {
    public static final double BROKER_START_SECONDS = 6;

    private static final double START_AND_END_SECONDS = 8;
    private static final double AUTO_WARMUP_SECONDS = 40;
    private static final double ONE_AT_A_TIME_PER_SECOND = 2500;
    private static final double UNTHROTTLED_PER_SECOND = 500_000;

    private Estimate() {}

    /** Takes a resolved scenario. */
    public static double forkSeconds(Scenario scenario) {
        Rate rate = scenario.get(Settings.RATE);
        double messages = (double) scenario.find(Settings.MESSAGES).orElse(0L);
        boolean oneAtATime = rate.equals(Rate.SYNC)
                || scenario.find(ThroughputSettings.OFFSET_COMMIT).orElse("").equals("each");
        double perSecond = oneAtATime ? ONE_AT_A_TIME_PER_SECOND : UNTHROTTLED_PER_SECOND;
        if (scenario.command() == Subcommand.THROUGHPUT) {
            return START_AND_END_SECONDS + (messages + scenario.get(ThroughputSettings.WARMUP_MESSAGES)) / perSecond;
        }
        return START_AND_END_SECONDS
                + scenario.get(Settings.WARMUP)
                        .map(Estimate::seconds)
                        .orElse(Math.min(AUTO_WARMUP_SECONDS, seconds(scenario.get(Settings.MAX_WARMUP))))
                + scenario.find(Settings.DURATION)
                        .map(Estimate::seconds)
                        .orElse(messages / (rate.scheduled() ? (double) rate.perSecond() : perSecond));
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
