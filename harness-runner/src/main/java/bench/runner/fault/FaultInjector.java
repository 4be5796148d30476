package bench.runner.fault;

import static java.util.Objects.requireNonNull;

import bench.api.internal.BrokerProtocol;
import bench.core.ledger.fault.InjectedFault;
import bench.core.result.Finding;
import bench.core.value.Durations;
import bench.core.value.Fault;
import bench.core.value.FaultPlan;
import bench.core.value.JobVariables;
import bench.relay.Relay;
import bench.runner.kafka.BrokerControl;
import bench.runner.process.FaultCommand;
import bench.runner.process.Freeze;
import bench.runner.process.Instance;
import bench.runner.process.Node;
import bench.runner.process.NodeLog;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import bench.runner.subject.Instances;
import bench.runner.subject.Subject;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Does a fork's faults at their times. Those with one target take turns, so one may strike later than it was asked to. */
public final class FaultInjector implements StepListener {
    /** For finding a partition's leader. */
    private static final long NOTICE_MICROS = 500_000;

    /**
     * The fork that the faults are done to.
     *
     * @param leader of the topic's first partition, as clients are told it
     * @param over hears of each fault once it is over
     */
    public record Wiring(
            String topic,
            String group,
            Supplier<Future<Optional<InetSocketAddress>>> leader,
            Consumer<InjectedFault> over) {
        public static Wiring of(Subject.Wiring own) {
            return new Wiring(
                    own.topic().name(),
                    own.topics().group(),
                    () -> own.topics().addressOfLeader(own.topic()),
                    own.ledger()::add);
        }
    }

    private final ForkScope scope;
    private final Supervisor supervisor;
    private final FaultPlan faultPlan;
    private final List<Fault> faults;
    private final Duration startTimeout;
    private final Supplier<Instances<?>> instances;
    private final Wiring wiring;
    private final Map<Fault.Target, FaultSteps> byTarget = new EnumMap<>(Fault.Target.class);
    private int over;

    /** Takes what gives the instances once they have started. */
    public FaultInjector(
            ForkScope scope, FaultPlan plan, Duration startTimeout, Supplier<Instances<?>> instances, Wiring wiring) {
        this.scope = scope;
        this.supervisor = scope.supervisor();
        this.faultPlan = plan;
        this.faults = plan.faults();
        this.startTimeout = startTimeout;
        this.instances = instances;
        this.wiring = wiring;
    }

    @Override
    public void stepStarted(long startMicros) {
        for (int index = 0; index < faults.size(); index++) {
            Fault fault = faults.get(index);
            plan(
                    fault,
                    faultPlan.instancesAfter(index),
                    startMicros + Durations.micros(fault.at()),
                    byTarget.computeIfAbsent(
                            fault.kind().target(), target -> new FaultSteps(supervisor, startTimeout)));
        }
    }

    @Override
    public void advance() {
        byTarget.values().forEach(FaultSteps::advance);
    }

    /** One that outlasts the measurement would seem to have cost less than it did, and so is a failure. */
    @Override
    public void stepEnded() {
        if (over < faults.size()) {
            throw new RunFailure(
                    Finding.Kind.FAILED,
                    "The measurement ended when " + over + " of its " + faults.size()
                            + " faults were over. Raise --duration, or lower --rate if a backlog stopped it.");
        }
    }

    private void plan(Fault fault, int instancesBefore, long atMicros, FaultSteps steps) {
        steps.until(() -> supervisor.nowMicros() >= atMicros - NOTICE_MICROS);
        Supplier<Integer> leader = fault.kind().target() == Fault.Target.BROKER
                ? steps.ask("Partition 0 had no leader", () -> brokers().leaderOf(wiring.topic()))
                : () -> 0;
        Supplier<InetSocketAddress> address = fault.kind() == Fault.Kind.CUT_BROKER
                ? steps.ask("Partition 0 had no leader", wiring.leader())
                : () -> new InetSocketAddress(0);
        Supplier<Long> struck = steps.until(() -> supervisor.nowMicros() >= atMicros)
                .make(() -> {
                    supervisor.progress().note("  fault: " + fault.kind().word());
                    mark(fault.kind().word());
                    return supervisor.nowMicros();
                });
        switch (fault.kind()) {
            case KILL_BROKER -> restartBroker(steps, leader, false, fault.length());
            case STOP_BROKER -> restartBroker(steps, leader, true, fault.length());
            case FREEZE_BROKER ->
                freeze(steps, () -> brokers().takeAway(leader.get()), fault.length())
                        .then(() -> brokers().welcomeBack(leader.get(), false));
            case ROLLING_RESTART ->
                brokers().ids().forEach(id -> {
                    restartBroker(steps, () -> id, true, Duration.ZERO);
                    var unused = steps.ask("The replicas were not in sync", brokers()::inSync);
                });
            case KILL_ENGINE -> {
                steps.then(() -> instances.get().first().kill()).pause(fault.length());
                awaitStart(steps, "The engine", () -> instances.get().restart(0));
            }
            case DELETE_POD -> {
                // Its successor does not wait for its end, as under a Deployment.
                Supplier<BooleanSupplier> ended =
                        steps.make(() -> instances.get().first().terminate());
                awaitStart(
                        steps.pause(fault.length()),
                        "The new pod",
                        () -> instances.get().restart(0));
                steps.await("The deleted pod had not ended", () -> ended.get().getAsBoolean());
            }
            case RESTART_ENGINE ->
                IntStream.range(0, instancesBefore).forEach(index -> redeploy(steps, instances.get(), index));
            case FREEZE_ENGINE -> freeze(steps, instances.get()::first, fault.length());
            case ADD_ENGINE -> awaitStart(steps, "The new instance", instances.get()::add);
            case REMOVE_ENGINE -> steps.then(instances.get()::removeLast);
            case CUT_BROKER -> impair(steps, fault, relay -> relay.cut(address.get()::equals));
            case CUT_NETWORK -> impair(steps, fault, relay -> relay.cut(any -> true));
            case SLOW_NETWORK -> impair(steps, fault, relay -> relay.slowDown(fault.delay()));
            case RESET_CONNECTIONS -> steps.then(() -> scope.route().relay().resetConnections());
            case EXEC -> {
                Supplier<FaultCommand> command = steps.make(() -> run(fault.command()));
                steps.until(() -> command.get().isDone());
            }
        }
        steps.then(() -> {
            over++;
            wiring.over().accept(new InjectedFault(fault.kind().word(), struck.get(), supervisor.nowMicros()));
        });
    }

    /** It is mended on a timer, since a step may come a tenth of a second late. */
    private void impair(FaultSteps steps, Fault fault, Consumer<Relay> harm) {
        Supplier<Future<?>> mended = steps.make(() -> {
            Relay relay = scope.route().relay();
            harm.accept(relay);
            return CompletableFuture.runAsync(
                    relay::mend,
                    CompletableFuture.delayedExecutor(fault.length().toNanos(), TimeUnit.NANOSECONDS, Runnable::run));
        });
        steps.until(() -> mended.get().isDone());
    }

    /** The next has its turn once this one's successor is at work, as in a rolling update. */
    private void redeploy(FaultSteps steps, Instances<?> running, int index) {
        steps.await("The group had not settled", running::settled);
        Supplier<BooleanSupplier> ended = steps.then(() -> mark("SIGTERM to instance " + (index + 1)))
                .make(() -> running.get(index).terminate());
        Supplier<Stopwatch> grace = steps.make(supervisor::stopwatch);
        steps.until(() -> ended.get().getAsBoolean() || grace.get().passed(FaultPlan.GRACE))
                .then(() -> {
                    mark("instance " + (index + 1) + (ended.get().getAsBoolean() ? " has ended" : " is killed")
                            + ", and starts again");
                    running.get(index).kill();
                });
        awaitStart(steps, "The engine", () -> running.restart(index));
        steps.await("The new instance had not joined its group", running::hasNewMember);
    }

    /** In the subject's own log, among the lines that it causes. */
    private void mark(String what) {
        NodeLog.append(
                scope.files().log(),
                "--- bench, " + Instant.EPOCH.plus(supervisor.nowMicros(), ChronoUnit.MICROS) + ": " + what + " ---");
    }

    private BrokerControl brokers() {
        return scope.cluster().control().orElseThrow();
    }

    private FaultCommand run(String command) {
        FaultCommand started =
                new FaultCommand(command, variables(), scope.files().log(), supervisor, scope.secrets());
        scope.onClose(started::close);
        return started;
    }

    private void restartBroker(FaultSteps steps, Supplier<Integer> id, boolean cleanly, Duration down) {
        Supplier<Node> broker = steps.make(() -> brokers().takeAway(id.get()));
        if (cleanly) {
            Supplier<BooleanSupplier> stopped = steps.make(() -> broker.get().order(BrokerProtocol.SHUT_DOWN));
            steps.await("A broker had not stopped", () -> stopped.get().getAsBoolean());
        }
        steps.then(() -> broker.get().kill()).pause(down);
        awaitStart(steps, "A broker", () -> brokers().restart(id.get()));
        steps.then(() -> brokers().welcomeBack(id.get(), true));
    }

    private static void awaitStart(FaultSteps steps, String who, Supplier<Instance> start) {
        Supplier<Instance> started = steps.make(start);
        steps.await(who + " had not started", () -> started.get().hasStarted());
    }

    private FaultSteps freeze(FaultSteps steps, Supplier<Instance> target, Duration length) {
        Supplier<Freeze> freeze = steps.make(() -> new Freeze(target.get(), length));
        return steps.then(() -> scope.onClose(freeze.get()::close))
                .until(() -> freeze.get().isOver());
    }

    private Map<String, String> variables() {
        return Map.of(
                JobVariables.BOOTSTRAP_SERVERS,
                        requireNonNull(scope.cluster().clientProperties().get("bootstrap.servers")),
                JobVariables.INPUT_TOPIC, wiring.topic(),
                JobVariables.GROUP_ID, wiring.group());
    }
}
