package bench.runner.fork;

import static java.util.Objects.requireNonNull;

import bench.api.internal.BrokerProtocol;
import bench.core.ledger.Strike;
import bench.core.result.Finding;
import bench.core.spec.Durations;
import bench.core.spec.Fault;
import bench.core.spec.FaultSettings;
import bench.core.spec.JobVariables;
import bench.core.spec.Settings;
import bench.runner.kafka.SplitCluster;
import bench.runner.kafka.Topics;
import bench.runner.process.Errand;
import bench.runner.process.Freeze;
import bench.runner.process.Instance;
import bench.runner.process.Node;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Does a fork's faults at their times. Those with one target take turns, so one may strike later than it was asked to. */
final class Faults {
    /** For finding a partition's leader. */
    private static final long NOTICE_MICROS = 500_000;

    private final Stage stage;
    private final Supervisor supervisor;
    private final Crew<?> crew;
    private final Topics topics;
    private final String topic;
    private final List<Strike> strikes = new ArrayList<>();

    Faults(Stage stage, Crew<?> crew, Topics topics, String topic) {
        this.stage = stage;
        this.supervisor = stage.supervisor;
        this.crew = crew;
        this.topics = topics;
        this.topic = topic;
    }

    /** Those that are over. */
    List<Strike> strikes() {
        return List.copyOf(strikes);
    }

    /** Returns once all are over. One that outlasts the measurement would seem to have cost less than it did, and so is a failure. */
    void play(long startMicros, BooleanSupplier measurementOver) {
        Map<Fault.Target, Routine> routines = new EnumMap<>(Fault.Target.class);
        List<Fault> faults = stage.scenario.get(FaultSettings.FAULT);
        faults.forEach(fault -> plan(
                fault,
                startMicros + Durations.micros(fault.at()),
                routines.computeIfAbsent(
                        fault.kind().target(),
                        target -> new Routine(supervisor, stage.scenario.get(Settings.START_TIMEOUT)))));
        supervisor.until(
                () -> routines.values().stream().filter(Routine::advance).count() == routines.size()
                        || measurementOver.getAsBoolean());
        if (strikes.size() < faults.size()) {
            throw new RunFailure(
                    Finding.Kind.FAILED,
                    "The measurement ended when " + strikes.size() + " of its " + faults.size()
                            + " faults were over. Raise --duration, or lower --rate if a backlog stopped it.");
        }
    }

    private void plan(Fault fault, long atMicros, Routine routine) {
        routine.until(() -> supervisor.nowMicros() >= atMicros - NOTICE_MICROS);
        Supplier<Integer> leader = fault.kind().target() == Fault.Target.BROKER
                ? routine.ask("Partition 0 had no leader", () -> brokers().leaderOf(topic))
                : () -> 0;
        Supplier<Long> struck = routine.until(() -> supervisor.nowMicros() >= atMicros)
                .make(() -> {
                    supervisor.progress().note("  fault: " + fault.kind().word());
                    return supervisor.nowMicros();
                });
        switch (fault.kind()) {
            case KILL_BROKER -> restartBroker(routine, leader, false, fault.length());
            case STOP_BROKER -> restartBroker(routine, leader, true, fault.length());
            case FREEZE_BROKER ->
                freeze(routine, () -> brokers().takeAway(leader.get()), fault.length())
                        .then(() -> brokers().welcomeBack(leader.get(), false));
            case ROLLING_RESTART ->
                brokers().ids().forEach(id -> {
                    restartBroker(routine, () -> id, true, Duration.ZERO);
                    var unused = routine.ask("The replicas were not in sync", brokers()::inSync);
                });
            case KILL_ENGINE ->
                awaitStart(
                        routine.then(() -> crew.first().kill()).pause(fault.length()),
                        "The engine",
                        crew::restartFirst);
            case FREEZE_ENGINE -> freeze(routine, crew::first, fault.length());
            case ADD_ENGINE -> awaitStart(routine, "The new instance", crew::add);
            case REMOVE_ENGINE -> routine.then(crew::removeLast);
            case EXEC -> {
                Supplier<Errand> errand = routine.make(() -> stage.startErrand(fault.command(), variables()));
                routine.until(() -> errand.get().isDone());
            }
        }
        routine.then(() -> strikes.add(new Strike(fault.kind().word(), struck.get(), supervisor.nowMicros())));
    }

    private SplitCluster brokers() {
        return (SplitCluster) stage.cluster;
    }

    private void restartBroker(Routine routine, Supplier<Integer> id, boolean cleanly, Duration down) {
        Supplier<Node> broker = routine.make(() -> brokers().takeAway(id.get()));
        if (cleanly) {
            Supplier<BooleanSupplier> stopped = routine.make(() -> broker.get().order(BrokerProtocol.SHUT_DOWN));
            routine.await("A broker had not stopped", () -> stopped.get().getAsBoolean());
        }
        awaitStart(
                routine.then(() -> broker.get().kill()).pause(down),
                "A broker",
                () -> brokers().restart(id.get()));
        routine.then(() -> brokers().welcomeBack(id.get(), true));
    }

    private static void awaitStart(Routine routine, String who, Supplier<Instance> start) {
        Supplier<Instance> started = routine.make(start);
        routine.await(who + " had not started", () -> started.get().hasStarted());
    }

    private Routine freeze(Routine routine, Supplier<Instance> target, Duration length) {
        Supplier<Freeze> freeze = routine.make(() -> new Freeze(target.get(), length));
        return routine.then(() -> stage.onClose(freeze.get()::close))
                .until(() -> freeze.get().isOver());
    }

    private Map<String, String> variables() {
        return Map.of(
                JobVariables.BOOTSTRAP_SERVERS,
                        requireNonNull(stage.cluster.clientProperties().get("bootstrap.servers")),
                JobVariables.INPUT_TOPIC, topic,
                JobVariables.GROUP_ID, topics.group());
    }
}
