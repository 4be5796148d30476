package bench.core.spec;

import bench.core.result.Phase;
import bench.core.value.Durations;
import bench.core.value.Rate;
import bench.core.value.RateProfile;
import bench.core.value.Replay;
import java.time.Duration;
import java.util.Optional;

/**
 * What to send in one step. It ends at the first of its two limits, or when it is replaced.
 *
 * @param durationMicros wall-clock time from its start
 * @param startMicros its place in a timetable, or {@link #AT_ONCE}
 * @param profile how its rate changes; {@code rate} is then the mean
 * @param replay the recorded arrivals that it follows from their start, in place of {@code arrivals}
 */
public record Load(
        Phase phase,
        Rate rate,
        Arrivals arrivals,
        long messages,
        long durationMicros,
        long startMicros,
        Optional<RateProfile> profile,
        Optional<Replay> replay) {
    public static final long UNLIMITED = Long.MAX_VALUE;
    public static final long AT_ONCE = 0;

    public Load(Phase phase, Rate rate, Arrivals arrivals, long messages, long durationMicros) {
        this(phase, rate, arrivals, messages, durationMicros, AT_ONCE, Optional.empty(), Optional.empty());
    }

    /** How a schedule spaces its messages. */
    public enum Arrivals {
        STEADY,
        POISSON,
        /** Steady, but sent together every few milliseconds: for a load that is not timed. */
        BATCHED
    }

    /** As fast as the producer takes them. */
    public static Load burst(long messages) {
        return new Load(Phase.WARMUP, Rate.MAX, Arrivals.STEADY, messages, UNLIMITED);
    }

    public static Load endless(Phase phase, Rate rate, Arrivals arrivals) {
        return new Load(phase, rate, arrivals, UNLIMITED, UNLIMITED);
    }

    /** The same arrivals in another phase, for a time. Before and after a profile, the rate is flat at that of its nearer end, and around a recording at its mean. */
    public Load as(Phase other, long micros) {
        Rate flat = profile.map(stages -> other == Phase.COOLDOWN
                        ? stages.last().toPerSecond()
                        : stages.first().fromPerSecond())
                .map(Rate::of)
                .orElse(rate);
        return new Load(other, flat, arrivals, UNLIMITED, micros);
    }

    /** The same arrivals between two times of a timetable. It sends what is due between them, however late. */
    public Load timed(Phase other, long fromMicros, long toMicros) {
        return new Load(
                other,
                rate,
                arrivals,
                UNLIMITED,
                toMicros - fromMicros,
                fromMicros,
                Optional.empty(),
                replay.filter(any -> other == Phase.SLICE));
    }

    /** The same arrivals at another rate. Random ones may take longer than planned without anyone being late. */
    public Load at(long perSecond, Duration length) {
        long micros = Durations.micros(length);
        long count = Math.max(1, Math.round(perSecond * (micros / 1e6)));
        // A part of a recording would have another rate, and might lack its worst burst.
        long whole = replay.map(own -> own.recording().rows().size())
                .map(rows -> (count + rows - 1) / rows * rows)
                .orElse(count);
        long planned = whole == count ? micros : whole * 1_000_000 / perSecond;
        long limitMicros = planned + planned / 2 + 10_000_000 / perSecond + 1_000_000;
        return new Load(
                phase,
                Rate.of(perSecond),
                arrivals,
                whole,
                limitMicros,
                AT_ONCE,
                Optional.empty(),
                replay.map(own -> own.at(perSecond)));
    }
}
