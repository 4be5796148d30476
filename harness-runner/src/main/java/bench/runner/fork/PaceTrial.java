package bench.runner.fork;

import static java.util.Objects.requireNonNull;

import bench.core.ledger.Step;
import bench.core.result.Headline;
import bench.core.result.Phase;
import bench.core.result.SpanStats;
import bench.core.spec.Load;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tries an arm alone under its unbroken load. Slices would hide an overload, as each begins with no backlog. */
final class PaceTrial {
    /** Long enough to show a load that is one percent too high. */
    private static final long FIRST_MICROS = 2_000_000;

    private static final long LAST_MICROS = 8_000_000;

    private PaceTrial() {}

    /** A burst of noise, or batches that are still lengthening, look like an overload too, so that gets longer tries. */
    static Round.Pace of(Supervisor supervisor, Traffic traffic, Load load) {
        traffic.enter("trying its load alone", Phase.WARMUP, () -> Double.NaN);
        for (long micros = FIRST_MICROS; ; micros *= 2) {
            traffic.follow(List.of(load.as(Phase.WARMUP, micros)));
            supervisor.until(traffic::followed);
            boolean drained = traffic.drain();
            supervisor.within(Duration.ofSeconds(1), () -> traffic.ledger.held() == 0);
            traffic.ledger.steps().close();
            Step step = traffic.ledger.steps().last(Phase.WARMUP).orElseThrow();
            String overload = !traffic.cutShort().isEmpty()
                    ? traffic.cutShort()
                    : !drained
                            ? "the backlog did not drain"
                            : step.finalLagMicros() > micros / 20
                                    ? "the producer fell behind"
                                    : step.strain()
                                            .creep()
                                            .map(growth -> "the " + growth.describe())
                                            .orElse("");
            if (overload.isEmpty() || !drained || micros >= LAST_MICROS) {
                traffic.hush();
                return new Round.Pace(latencyMicros(step.spans()).orElse(0L), overload);
            }
        }
    }

    /** Twice the median, which covers an engine that works in batches and is not swayed by a noisy machine. */
    static Optional<Long> latencyMicros(Map<String, SpanStats> spans) {
        return Headline.END_TO_END
                .among(span -> spans.containsKey(span.label()))
                .map(span -> Math.round(requireNonNull(spans.get(span.label())).p50() * 2000));
    }
}
