package bench.runner.load;

import bench.core.Subcommand;
import bench.core.ledger.distributed.LoadLedger;
import bench.core.ledger.distributed.OutputAccounts;
import bench.core.ledger.distributed.OutputShare;
import bench.core.ledger.distributed.Settlement;
import bench.core.ledger.fault.InjectedFault;
import bench.core.result.Finding;
import bench.core.spec.RunSpec;
import bench.core.stats.OutputFields;
import bench.core.summary.Summary;
import bench.core.value.Rate;
import bench.runner.kafka.ReaderLag;
import bench.runner.plan.Plan;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import bench.runner.subject.Chase;
import bench.runner.worker.Worker;
import bench.runner.worker.WorkerMessage;
import bench.runner.worker.WorkerPool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Shares the outputs out among the load workers, each of which accounts for its own messages, and adds their accounts up. */
final class OutputsOfWorkers implements WorkerAccounts, Chase.Inputs {
    /** An account has a histogram for each partition, so memory is to hold only a few. */
    private static final int ACCOUNTS_AT_ONCE = 8;

    /** For each worker that is asked, so that two hundred cost the coordinator no more than twenty. */
    private static final Duration PAUSE_EACH = Duration.ofMillis(5);

    /** Those that are over. */
    final List<InjectedFault> faults = new ArrayList<>();

    private final Supervisor supervisor;
    private final RunSpec spec;
    private final WorkerPool pool;
    private final WorkerSubject subject;
    private final int messageBytes;
    private final Stopwatch sinceAsked;
    private List<WorkerMessage.Followed> latest = List.of();
    private List<OutputShare> shares = List.of();
    private List<LoadLedger.Account> stopped = List.of();
    private Map<Integer, List<OutputFields>> sample = Map.of();
    private Optional<Finding> behind = Optional.empty();
    private long startMicros;
    private boolean drained;

    OutputsOfWorkers(Supervisor supervisor, Plan plan, WorkerPool pool, WorkerSubject subject) {
        this.supervisor = supervisor;
        this.spec = plan.spec();
        this.pool = pool;
        this.subject = subject;
        this.messageBytes = plan.subject().messageBytes();
        this.sinceAsked = supervisor.stopwatch();
    }

    @Override
    public void prepareFor(Rate rate) {
        List<OutputShare> wanted = OutputShare.of(pool.clocksOfLoads(), rate, messageBytes);
        if (!wanted.equals(shares)) {
            shares = wanted;
            var unused = Worker.ask(
                    pool.loads, index -> new WorkerMessage.ReadOutputs(wanted.get(index)), WorkerMessage.Done.class);
        }
    }

    @Override
    public void stepStarted(long atMicros) {
        startMicros = atMicros;
        behind = Optional.empty();
    }

    private List<WorkerMessage.Followed> ask() {
        latest = Worker.ask(pool.loads, WorkerMessage.Kind.FOLLOWED, WorkerMessage.Followed.class);
        sinceAsked.restart();
        return latest;
    }

    private List<WorkerMessage.Followed> lately() {
        return latest.isEmpty() || sinceAsked.passed(PAUSE_EACH.multipliedBy(pool.loads.size())) ? ask() : latest;
    }

    @Override
    public void coolDown(BooleanSupplier noRoom) {
        if (subject.flushesByCount()) {
            ask();
            supervisor.within(
                    spec.timing().stallLimit(),
                    () -> noRoom.getAsBoolean() || lately().stream().allMatch(WorkerMessage.Followed::measured));
        }
    }

    @Override
    public BooleanSupplier chase(List<LoadLedger.Account> accounts) {
        stopped = accounts;
        latest = List.of();
        return subject.chase(this);
    }

    @Override
    public State state() {
        List<State> each = lately().stream().map(WorkerMessage.Followed::inputs).toList();
        return new State(
                each.stream().mapToLong(State::reads).sum(),
                each.stream().allMatch(State::acked),
                each.stream().allMatch(State::caughtUp));
    }

    @Override
    public void reachedEnd() {
        WorkerPool.tell(pool.loads, WorkerMessage.Kind.REACHED_END);
    }

    @Override
    public void lookAgain() {
        ask();
    }

    @Override
    public void stopped(boolean reachedEnd) {
        drained = reachedEnd;
        new WorkerTrials(pool).stop();
    }

    /** Once every output that has been read has reached the worker that sent its input. */
    @Override
    public Settlement settle() {
        long forwarded =
                ask().stream().mapToLong(WorkerMessage.Followed::forwarded).sum();
        if (!supervisor.within(
                spec.timing().stallLimit(),
                () -> lately().stream()
                                .mapToLong(WorkerMessage.Followed::received)
                                .sum()
                        >= forwarded)) {
            throw supervisor.failure(
                    Finding.Kind.HUNG,
                    "The load workers could not tell each other of their outputs",
                    ". Look at the brokers.");
        }
        OutputAccounts accounts =
                new OutputAccounts(pool.ready.setup(), spec, startMicros, stopped, faults, pool.ready.topicBook(spec));
        for (int from = 0; from < pool.loads.size(); from += ACCOUNTS_AT_ONCE) {
            List<Worker> some = pool.loads.subList(from, Math.min(pool.loads.size(), from + ACCOUNTS_AT_ONCE));
            List<WorkerMessage.Settled> answers =
                    Worker.ask(some, index -> new WorkerMessage.Settle(drained), WorkerMessage.Settled.class);
            for (int index = 0; index < some.size(); index++) {
                accounts.add(answers.get(index).account());
                noteIfBehind(some.get(index), answers.get(index).lag());
            }
        }
        if (spec.command() == Subcommand.VERSUS) {
            sample = new HashMap<>();
            Worker.ask(
                            pool.loads.subList(0, Math.min(ACCOUNTS_AT_ONCE, pool.loads.size())),
                            WorkerMessage.Kind.OUTPUT_SAMPLE,
                            WorkerMessage.Sampled.class)
                    .forEach(own -> own.outputs().forEach(sample::putIfAbsent));
        }
        return accounts;
    }

    private void noteIfBehind(Worker worker, ReaderLag lag) {
        behind = behind.or(() -> lag.finding(
                "the worker " + worker.name, "Raise --load-workers, and give the outputs as many partitions."));
    }

    @Override
    public void addTo(Summary step) {
        behind.ifPresent(step.findings::add);
    }

    @Override
    public Boolean timesOnOneClock() {
        return shares.stream().allMatch(OutputShare::oneClock);
    }

    @Override
    public Map<Integer, List<OutputFields>> outputSample() {
        return sample;
    }
}
