package bench.runner.load;

import bench.core.ledger.distributed.LoadLedger;
import bench.core.ledger.distributed.MergedLedger;
import bench.core.result.Phase;
import bench.core.spec.Load;
import bench.core.spec.RunSpec;
import bench.core.spec.WorkerSpec;
import bench.core.stats.OutputFields;
import bench.core.summary.LoadAccount;
import bench.core.summary.Stretch;
import bench.core.summary.Summary;
import bench.core.summary.Vitals;
import bench.core.value.Durations;
import bench.runner.fault.FaultInjector;
import bench.runner.kubernetes.Jobs;
import bench.runner.plan.Plan;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import bench.runner.subject.JobRegistry;
import bench.runner.worker.LocalHosts;
import bench.runner.worker.Worker;
import bench.runner.worker.WorkerMessage;
import bench.runner.worker.WorkerPool;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Workers send the load to one timetable, and read it or its outputs. The coordinator gives the times, and adds up what they report. */
final class WorkerDriver implements LoadDriver {
    /** For two requests in a row to reach every worker before their time, also from far away. */
    private static final long NOTICE_MICROS = 1_500_000;

    private static final long SECOND_MICROS = 1_000_000;

    private final ForkScope scope;
    private final Supervisor supervisor;
    private final RunSpec spec;
    private final WorkerPool pool;
    private final WorkerReports reports;
    private final MergedLedger ledger;
    private final WorkerSubject subject;
    private final WorkerAccounts accounts;
    private final List<StepListener> listeners;
    private final Supplier<String> disk;
    private final long[] bytesBefore;
    private final long[] reportedBytes;
    private List<Vitals> used = List.of();
    private long startMicros = Long.MAX_VALUE;
    private long overdueMicros;
    private boolean sending;

    private String noRoom = "";

    WorkerDriver(ForkScope scope, Plan plan, WorkerSpec workers) {
        this.scope = scope;
        this.supervisor = scope.supervisor();
        this.spec = plan.spec();
        Optional<JobRegistry> registry = spec.job().map(any -> new JobRegistry(scope, spec));
        pool = new WorkerPool(
                scope,
                spec.timing(),
                () -> workers.pods().isPresent() ? new Jobs(spec, scope.supervisor()) : new LocalHosts(workers),
                plan.bundleFor(scope.cluster(), registry.flatMap(own -> own.url)));
        reports = new WorkerReports(scope, pool, spec.timing().stallLimit());
        ledger = reports.ledger;
        bytesBefore = new long[pool.timed.size()];
        reportedBytes = new long[pool.timed.size()];
        subject = registry.<WorkerSubject>map(own -> new JobBesideWorkers(scope, spec, pool, own))
                .orElseGet(() -> new EngineInWorkers(scope, plan.framework(), pool));
        listeners = new ArrayList<>(subject.listeners());
        accounts = spec.workload().hasOutputs() ? followingOutputs(plan) : new ReadsOfWorkers(pool, ledger);
        listeners.add(accounts);
        boolean ownBroker = scope.cluster().process().isPresent();
        disk = ownBroker ? plan.disk().guard(plan.bytesOnDisk(), ledger::unanswered) : () -> "";
        // Readers that owe no order may still want the records before their highest, and so may a job through a fault.
        if (ownBroker && !pool.ready.setup().anyOrder() && !spec.faults().any()) {
            reports.trim(scope.openTopics(spec), plan.bytesOnDisk());
        }
    }

    private WorkerAccounts followingOutputs(Plan plan) {
        OutputsOfWorkers outputs = new OutputsOfWorkers(supervisor, plan, pool, subject);
        Supplier<Future<Optional<InetSocketAddress>>> noRelay =
                () -> CompletableFuture.completedFuture(Optional.empty());
        var wiring =
                new FaultInjector.Wiring(pool.ready.topic().name(), pool.ready.name(), noRelay, outputs.faults::add);
        listeners.add(
                new FaultInjector(scope, spec.faults(), spec.timing().startTimeout(), subject::instances, wiring));
        return outputs;
    }

    @Override
    public LoadAccount account() {
        return ledger;
    }

    @Override
    public List<StepListener> listeners() {
        return listeners;
    }

    @Override
    public void start(LoadLoop loop) {
        scope.watch(() -> {
            noRoom = reports.anyFull() ? "too many messages had piled up in a load worker" : disk.get();
            reports.check(accounts.readsAreOwed() || (sending && ledger.unfinished() > ledger.unanswered()), subject);
        });
        accounts.prepareFor(spec.load().rate());
        subject.launch();
        awaitReady();
    }

    @Override
    public void awaitReady() {
        subject.awaitReady();
    }

    @Override
    public void apply(Load load) {
        long nowMicros = supervisor.nowMicros();
        ledger.beginStep(load.phase(), nowMicros);
        send(List.of(WorkerMessage.ScheduledLoad.of(load, nowMicros)));
    }

    private void send(List<WorkerMessage.ScheduledLoad> loads) {
        sending = true;
        WorkerPool.tell(pool.loads, new WorkerMessage.Apply(loads));
    }

    /** The measurement starts on a whole second. Until then the warm-up goes on, or a lead-in. */
    @Override
    public void begin(Duration leadIn, Load load) {
        used = List.of();
        if (!sending) {
            accounts.prepareFor(load.rate());
        }
        startMicros = ((supervisor.nowMicros() + NOTICE_MICROS + Durations.micros(leadIn)) / SECOND_MICROS + 1)
                * SECOND_MICROS;
        // On a timetable a worker sends what is due however late, so it is the coordinator that stops one that is far
        // behind.
        overdueMicros = load.rate().scheduled() ? startMicros + load.durationMicros() : Long.MAX_VALUE;
        WorkerPool.tell(pool.timed, new WorkerMessage.Begin(startMicros));
        long nowMicros = Math.min(supervisor.nowMicros(), startMicros);
        List<WorkerMessage.ScheduledLoad> loads = new ArrayList<>();
        if (sending || !leadIn.isZero()) {
            loads.add(WorkerMessage.ScheduledLoad.of(load.as(Phase.WARMUP, startMicros - nowMicros), nowMicros));
        }
        if (!leadIn.isZero()) {
            ledger.beginStep(Phase.WARMUP, nowMicros);
        }
        ledger.beginStep(Phase.MEASURE, startMicros);
        loads.add(WorkerMessage.ScheduledLoad.of(load, startMicros));
        loads.add(WorkerMessage.ScheduledLoad.of(load.as(Phase.COOLDOWN, Load.UNLIMITED), Load.AT_ONCE));
        send(loads);
    }

    @Override
    public OptionalLong startMicros() {
        return supervisor.nowMicros() >= startMicros ? OptionalLong.of(startMicros) : OptionalLong.empty();
    }

    @Override
    public void stepStarted(long atMicros) {
        Arrays.setAll(bytesBefore, index -> pool.timed.get(index).bytes());
    }

    @Override
    public boolean hasEnded() {
        return reports.allSent(startMicros) || ledger.knownUntilMicros() > overdueMicros;
    }

    @Override
    public void stepEnded() {
        Arrays.setAll(reportedBytes, index -> pool.timed.get(index).bytes() - bytesBefore[index]);
        WorkerPool.tell(pool.timed, WorkerMessage.Kind.END);
    }

    /** The load has gone on since its end already, for the time that a report takes. */
    @Override
    public void coolDown() {
        supervisor.within(Duration.ofMillis(600), () -> false);
        accounts.coolDown(() -> !noRoom.isEmpty());
    }

    @Override
    public BooleanSupplier stop() {
        List<LoadLedger.Account> stopped =
                Worker.ask(pool.loads, WorkerMessage.Kind.ACCOUNT, WorkerMessage.Sends.class).stream()
                        .map(WorkerMessage.Sends::account)
                        .toList();
        sending = false;
        return accounts.chase(stopped);
    }

    @Override
    public boolean isSlow(long readsAtLimit) {
        boolean slow = LoadDriver.super.isSlow(readsAtLimit);
        if (slow) {
            accounts.lookAgain();
        }
        return slow;
    }

    @Override
    public void stopped(boolean reachedEnd) {
        accounts.stopped(reachedEnd);
    }

    @Override
    public Map<Integer, List<OutputFields>> outputSample() {
        return accounts.outputSample();
    }

    @Override
    public void drained() {
        ledger.settle(accounts.settle());
        // A worker's clock may be a little ahead of ours, even corrected.
        long untilMicros =
                Math.max(supervisor.nowMicros() + 250_000, ledger.measured().toMicros());
        pool.recheckClocks();
        supervisor.until(() -> ledger.knownUntilMicros() >= untilMicros);
        Stretch measured = ledger.measured();
        WorkerMessage usage =
                new WorkerMessage.Usage(ledger.timeline().originMicros(), measured.fromMicros(), measured.toMicros());
        used = Worker.ask(pool.timed, index -> usage, WorkerMessage.Used.class).stream()
                .map(WorkerMessage.Used::vitals)
                .toList();
    }

    @Override
    public void addTo(Summary step) {
        ledger.brokerClock(pool.clocks.brokerMicros()).ifPresent(step.details::add);
        IntStream.range(0, pool.timed.size())
                .forEach(index -> step.details.add(reports.figuresOf(
                        index, reportedBytes[index], index < pool.loads.size() ? accounts.timesOnOneClock() : null)));
        step.findings.addAll(pool.findings);
    }

    @Override
    public String noRoom() {
        return noRoom;
    }

    @Override
    public Map<String, Double> compileShares(Map<String, Double> watched, int seconds) {
        return reports.compileShares(watched, seconds);
    }

    @Override
    public Vitals vitals(Vitals watched) {
        return reports.vitals(watched, used, !spec.cluster().reachable());
    }
}
