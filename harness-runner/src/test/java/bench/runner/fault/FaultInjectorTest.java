package bench.runner.fault;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.FaultFigures;
import bench.core.spec.RunSpec;
import bench.core.summary.Measurement;
import bench.runner.fork.Fork;
import bench.runner.load.SimulatedFork;
import bench.runner.plan.Planned;
import bench.runner.process.Instance;
import bench.runner.subject.Instances;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaultInjectorTest {
    private final List<String> events = new ArrayList<>();
    private SimulatedFork.Rig rig;
    private double secondsToStart = 2;

    /** Notes what is done to it, and when. */
    private final class Scripted implements Instance {
        private final String role;
        private final double startedAt = rig.seconds();

        Scripted(String role) {
            this.role = role;
            note("start");
        }

        private void note(String what) {
            events.add(Math.round(rig.seconds()) + " " + what + " " + role);
        }

        @Override
        public boolean hasStarted() {
            return rig.seconds() >= startedAt + secondsToStart;
        }

        @Override
        public String signalTarget() {
            throw new UnsupportedOperationException("it has no process");
        }

        @Override
        public void kill() {
            note("kill");
        }

        /** The first instance takes a second to end, and the others never do. */
        @Override
        public BooleanSupplier terminate() {
            note("terminate");
            double endsAt = role.equals("engine-1") ? rig.seconds() + 1 : Double.MAX_VALUE;
            return () -> rig.seconds() >= endsAt;
        }

        @Override
        public void retire() {
            note("retire");
        }
    }

    @BeforeEach
    void open(@TempDir Path folder) {
        rig = new SimulatedFork.Rig(folder);
    }

    private Measurement run(String options) {
        SimulatedFork job = new SimulatedFork(rig, Planned.run("rate=100 start-timeout=10s " + options));
        RunSpec spec = job.plan.spec();
        Instances<Scripted> instances = new Instances<>(spec.faults(), (number, role, dead) -> new Scripted(role));
        instances.startAll();
        try (Fork fork = job.fork(new FaultInjector(
                job.scope,
                spec.faults(),
                spec.timing().startTimeout(),
                () -> instances,
                new FaultInjector.Wiring("in", "group", null, job.ledger::add)))) {
            return fork.run("measuring");
        }
    }

    @Test
    void killedEngineStaysDownForItsTimeAndTheFaultLastsUntilItHasStartedAgain() {
        Measurement measured = run("fault=kill-engine:3s@5s duration=20s");

        assertThat(events).containsExactly("0 start engine", "5 kill engine", "8 start engine-1-restart-1");
        FaultFigures fault = measured.details().find(FaultFigures.class).orElseThrow();
        assertThat(fault.at()).isBetween(5000.0, 5200.0);
        assertThat(fault.until()).isBetween(10_000.0, 10_500.0);
    }

    @Test
    void faultsOfOneTargetTakeTurnsSoThatTheSecondMayComeLate() {
        secondsToStart = 4;

        Measurement measured = run("fault=add-engine@2s fault=remove-engine@3s duration=20s");

        assertThat(events).containsExactly("0 start engine-1", "2 start engine-2", "6 retire engine-2");
        assertThat(measured.details().all(FaultFigures.class))
                .extracting(FaultFigures::kind)
                .containsExactly("add-engine", "remove-engine");
    }

    @Test
    void faultThatOutlastsTheMeasurementInvalidatesIt() {
        secondsToStart = 8;

        assertThat(run("fault=kill-engine@5s duration=10s")
                        .failure()
                        .orElseThrow()
                        .message())
                .startsWith("The measurement ended when 0 of its 1 faults were over.");
    }

    @Test
    void engineThatNeverComesBackEndsTheForkAtItsDeadline() {
        secondsToStart = 999;

        assertThat(run("fault=kill-engine@5s duration=60s")
                        .failure()
                        .orElseThrow()
                        .message())
                .startsWith("The engine had not started after 10s (--start-timeout)");
        assertThat(rig.seconds()).isBetween(15.0, 16.0);
    }

    @Test
    void deploymentTakesTheInstancesInTurnAndKillsOneThatOutlastsItsGrace() {
        Measurement measured = run("instances=2 fault=restart-engine@5s duration=60s");

        assertThat(events.stream().map(event -> event.replaceFirst("^\\d+ ", "")))
                .endsWith(
                        "terminate engine-1",
                        "kill engine-1",
                        "start engine-1-restart-1",
                        "terminate engine-2",
                        "kill engine-2",
                        "start engine-2-restart-2");
        assertThat(measured.details().find(FaultFigures.class).orElseThrow().until())
                .isBetween(40_000.0, 41_500.0);
    }
}
