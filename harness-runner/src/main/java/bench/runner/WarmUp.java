package bench.runner;

import bench.api.internal.WallClock;
import bench.core.Text;
import bench.core.health.Settling;
import bench.core.ledger.Phase;
import bench.core.ledger.Step;
import bench.core.scenario.Rate;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.producers.Load;
import bench.runner.process.Stopwatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The step before the measurement. It leaves its load running, so that the measurement follows with no gap. */
final class WarmUp {
    private final Fork fork;
    private final Traffic traffic;
    private final Rate rate;
    private final List<Long> backlogs = new ArrayList<>();
    private final Stopwatch elapsed = new Stopwatch();
    private Settling settling = new Settling(Settling.State.UNSETTLED, "there was none");

    WarmUp(Fork fork, Traffic traffic, Rate rate) {
        this.fork = fork;
        this.traffic = traffic;
        this.rate = rate;
    }

    Settling run() {
        Scenario scenario = fork.scenario();
        Optional<Duration> fixed = scenario.get(Settings.WARMUP);
        Duration limit = fixed.orElse(scenario.get(Settings.MAX_WARMUP));
        if (limit.isZero()) {
            return settling;
        }
        traffic.enter(
                "warming up",
                Phase.WARMUP,
                () -> fixed.isPresent() ? elapsed.seconds() * 1000 / Math.max(1, limit.toMillis()) : Double.NaN);
        traffic.sender.apply(
                Load.endless(Phase.WARMUP, rate, scenario.get(Settings.ARRIVALS).equals("poisson")));
        settling = new Settling(Settling.State.UNSETTLED, "it was too short to tell");
        fork.supervisor().within(limit, () -> {
            judgeEachSecond();
            return traffic.piledUp() || (fixed.isEmpty() && settling.state() != Settling.State.UNSETTLED);
        });
        if (traffic.piledUp()) {
            settling = new Settling(Settling.State.OVERLOADED, "too many messages piled up");
        }
        if (settling.state() == Settling.State.OVERLOADED) {
            // Or the result would depend on how long the warm-up happened to be.
            traffic.enter("reading the warm-up's backlog", Phase.WARMUP, () -> Double.NaN);
            traffic.drain();
        }
        return settling;
    }

    private void judgeEachSecond() {
        Optional<Step> step = traffic.ledger.last(Phase.WARMUP);
        if (elapsed.seconds() < backlogs.size() + 1 || step.isEmpty()) {
            return;
        }
        double perSecond =
                rate.scheduled() ? (double) rate.perSecond() : step.get().achievedRate();
        backlogs.add(traffic.ledger.backlog() + step.get().finalLagMicros() * rate.perSecond() / 1_000_000);
        long now = WallClock.micros();
        Map<String, Double> compiling = fork.jvms.compileShares(now - Settling.WINDOW_SECONDS * 1_000_000L, now);
        settling = Settling.judge(new Settling.Signs(step.get().closedSeconds(), backlogs, perSecond, compiling));
        // Standard error is the coordinator's log, where a long warm-up can be explained afterwards.
        System.err.println(Text.format(
                "%s warm-up second %d: backlog %d, JIT %s: %s %s",
                fork.files.framework(),
                backlogs.size(),
                backlogs.get(backlogs.size() - 1),
                compiling.entrySet().stream()
                        .map(jvm -> Text.format("%s %.0f%%", jvm.getKey(), jvm.getValue() * 100))
                        .toList(),
                settling.state(),
                settling.reason()));
    }
}
