package bench.core.explain;

import bench.core.Text;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The job used up its CPU quota, and stood still for the rest of the period. */
final class ThrottleRule implements CauseRule {
    private static final long PERIOD_MICROS = 100_000;

    @Override
    public Optional<Claim> examine(Window window) {
        Tracer.Stops counted = window.subject.stops().apply(window.stretch());
        long throttled = counted.periods();
        if (throttled == 0) {
            return Optional.empty();
        }
        // Each period explains one silence. The longest are taken, since the job may have others.
        Set<Intervals.Interval> longest = window.activity.silences.stream()
                .sorted(Comparator.comparingLong(Intervals.Interval::length).reversed())
                .filter(silence -> silence.length() <= throttled * PERIOD_MICROS)
                .limit(throttled)
                .collect(Collectors.toSet());
        Silences stops = window.silences(longest::contains);
        long periods = Math.max(throttled, Math.round(window.stretch().seconds() * 1e6 / PERIOD_MICROS));
        String evidence = "Its control group stopped it in " + Text.count(throttled) + " of " + Text.count(periods)
                + " periods of 100 ms"
                + (stops.count() == 0 ? "." : ", usually for " + Claim.millis(stops.usualMicros()) + ".");
        // The kernel adds up the stops of all cores.
        double stoppedMicros = (double) Math.min(counted.micros(), throttled * PERIOD_MICROS);
        // Beside inputs that take about as long, a stop is no silence, and lengthens them all.
        boolean withinInputs = 3 * window.activity.microsPerInput() > stoppedMicros / throttled;
        // A job that is stopped in most periods has a queue that the limit made.
        long[] waiting = 2 * throttled > periods && window.queues()
                ? window.waiting.claimAll(any -> true)
                : withinInputs
                        ? window.waiting.claimShare(stoppedMicros / window.activity.busyMicros)
                        : window.waiting.claim(stops.withCatchUp());
        return Optional.of(new Claim(
                CauseKind.CPU_THROTTLING,
                window.consumer,
                evidence,
                waiting,
                window.held.claim(Intervals.of(stops.all().stream()))));
    }
}
