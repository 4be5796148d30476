package bench.runner;

import bench.api.internal.EngineMain;
import bench.core.health.Diagnosis;
import bench.core.health.Settling;
import bench.core.ledger.Ledger;
import bench.core.ledger.Phase;
import bench.core.ledger.Recorder;
import bench.core.ledger.Step;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.scenario.Durations;
import bench.core.scenario.Rate;
import bench.core.scenario.Scenario;
import bench.core.scenario.ScenarioRules;
import bench.core.scenario.Settings;
import bench.producers.Load;
import bench.producers.QueueTime;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code bench run} does with a fork: a warm-up step and a measured one. */
final class LatencyRun {
    /** The load stays on after the last measured message, or an engine that waits for the next would be late with it. */
    private static final Duration COOL_DOWN = Duration.ofSeconds(1);

    private final Fork fork;
    private final Rate rate;
    private @Nullable Traffic traffic;
    private Settling warmup = new Settling(Settling.State.UNSETTLED, "it did not end");
    private double cpuLoad = Double.NaN;
    private boolean cutShort;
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
        Ledger ledger = opened.ledger;
        Load load = measuredLoad();
        Stopwatch elapsed = new Stopwatch();
        opened.enter(
                "measuring",
                Phase.MEASURE,
                () -> load.messages() == Load.UNLIMITED
                        ? elapsed.seconds() * 1e6 / load.durationMicros()
                        : ledger.last(Phase.MEASURE).map(Step::sent).orElse(0L) / (double) load.messages());
        fork.jvms.beginMeasurement();
        var unused = Machine.cpuLoadSinceLastCall();
        opened.sender.apply(load, Load.endless(Phase.COOLDOWN, rate, load.poisson()));
        fork.supervisor()
                .until(() -> ledger.last(Phase.COOLDOWN).isPresent()
                        || (opened.piledUp() && ledger.last(Phase.MEASURE).isPresent()));
        cpuLoad = Machine.cpuLoadSinceLastCall();

        Step step = ledger.last(Phase.MEASURE).orElseThrow();
        cutShort = ledger.last(Phase.COOLDOWN).isEmpty()
                || (load.messages() != Load.UNLIMITED && step.sent() < load.messages());
        fork.supervisor().within(COOL_DOWN, () -> step.closed() || opened.piledUp());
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
        Ledger ledger = traffic == null
                ? new Ledger(
                        new Ledger.Setup(fork.scenario().get(Settings.PARTITIONS), 1, false, false, false),
                        Recorder.NONE)
                : traffic.ledger;
        QueueTime queueTime = QueueTime.NONE;
        if (traffic != null) {
            traffic.sender.drainTo(ledger);
            queueTime = traffic.sender.measuredQueueTime();
        }
        ledger.finish(drained);
        var seen = new Diagnosis.Circumstances(
                rate, warmup, cutShort, cpuLoad, fork.jvms.largestClockStepMicros(), fork.jvms.lostSamples());
        return LatencyResults.of(fork, ledger, seen, queueTime, failures).build();
    }
}
