package bench.runner;

import bench.api.internal.EngineMain;
import bench.core.health.Settling;
import bench.core.ledger.Phase;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.scenario.Durations;
import bench.core.scenario.Rate;
import bench.core.scenario.Scenario;
import bench.core.scenario.ScenarioRules;
import bench.core.scenario.Settings;
import bench.producers.Load;
import bench.runner.process.RunFailure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code bench run} does with a fork: a warm-up step and a measured one. */
final class LatencyRun {

    private final Fork fork;
    private final Rate rate;
    private @Nullable Traffic traffic;
    private Settling warmup = new Settling(Settling.State.UNSETTLED, "it did not end");
    private @Nullable Measurement measured;
    private boolean drained;

    private LatencyRun(Fork fork) {
        this.fork = fork;
        this.rate = fork.scenario().get(Settings.RATE);
    }

    /** A fork that fails has a result too: what was measured until then, marked invalid. */
    static Result on(Fork fork) {
        LatencyRun run = new LatencyRun(fork);
        try {
            run.steps();
            return run.result(List.of());
        } catch (RunFailure failure) {
            return run.result(List.of(failure.finding()));
        }
    }

    private void steps() {
        Traffic opened = Traffic.open(fork);
        traffic = opened;
        boolean recording = fork.scenario().get(Settings.JFR);
        Duration answerDeadline = fork.scenario().get(Settings.START_TIMEOUT);
        if (recording) {
            // The first recording in a JVM throws compiled code away, so a spare one goes before the warm-up.
            opened.engine.ask(EngineMain.START_RECORDING, Map.of(), answerDeadline);
        }
        warmup = new WarmUp(fork, opened, rate).run();
        if (recording) {
            opened.engine.ask(EngineMain.START_RECORDING, Map.of(), answerDeadline);
        }
        measure(opened);
        if (recording) {
            opened.engine.ask(
                    EngineMain.SAVE_RECORDING,
                    Map.of(
                            EngineMain.FILE,
                            fork.files.file("jfr").toAbsolutePath().toString()),
                    answerDeadline);
        }
    }

    private void measure(Traffic opened) {
        measured = Measurement.take(fork, opened, "measuring", Duration.ZERO, measuredLoad());
        opened.enter("draining", Phase.MEASURE, () -> Double.NaN);
        drained = opened.drain();
    }

    private Load measuredLoad() {
        Scenario scenario = fork.scenario();
        long messages = ScenarioRules.plannedMessages(scenario).orElse(Load.UNLIMITED);
        // A producer that is behind gets twice the time and a bit, and is then stopped.
        long limitMicros = rate.scheduled()
                ? messages * 2_000_000 / rate.perSecond() + 10_000_000
                : scenario.find(Settings.DURATION).map(Durations::micros).orElse(Load.UNLIMITED);
        return new Load(Phase.MEASURE, rate, scenario.get(Settings.ARRIVALS).equals("poisson"), messages, limitMicros);
    }

    private Result result(List<Finding> failures) {
        return LatencyResults.of(fork, Result.LATENCY, traffic, drained, rate, warmup, measured, failures)
                .build();
    }
}
