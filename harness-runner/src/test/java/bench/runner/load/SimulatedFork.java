package bench.runner.load;

import bench.api.internal.Frame;
import bench.core.Clock;
import bench.core.Secrets;
import bench.core.io.ResultFolder;
import bench.core.ledger.Ledger;
import bench.core.ledger.LedgerSetup;
import bench.core.ledger.Recorder;
import bench.core.result.Cores;
import bench.core.result.Finding;
import bench.core.spec.Load;
import bench.core.verdict.JvmLog;
import bench.core.workload.ReadWorkload;
import bench.producers.SendLog;
import bench.producers.Source;
import bench.runner.fork.Fork;
import bench.runner.kafka.UsersCluster;
import bench.runner.plan.Plan;
import bench.runner.process.Progress;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import bench.runner.subject.Instances;
import bench.runner.subject.Subject;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;

/** Plays loads into a real ledger on a scripted clock: one partition, and a reader that takes a given time for each message. */
public final class SimulatedFork implements Source, Subject {
    /** The clock and the folder that the forks of a test share. */
    public static final class Rig {
        public final List<String> phases = new ArrayList<>();
        public final Supervisor supervisor =
                new Supervisor(Clock.driven(new AtomicLong(1_000_000_000)), new Progress() {
                    @Override
                    public void phase(String description) {
                        phases.add(description);
                    }
                });
        private final long originMicros = supervisor.nowMicros();
        private final ResultFolder folder;

        public Rig(Path folder) {
            this.folder = ResultFolder.open(Optional.of(folder));
        }

        public double seconds(long atMicros) {
            return (atMicros - originMicros) / 1e6;
        }

        public double seconds() {
            return seconds(supervisor.nowMicros());
        }
    }

    /** A load as it was begun. */
    public record Applied(Load load, long startMicros) {}

    private record Waiting(long seq, long readMicros) {}

    public final Plan plan;
    public final ForkScope scope;
    public final Ledger ledger;
    public final List<Applied> applied = new ArrayList<>();
    public long workMicros = 100;
    public boolean acking = true;
    public boolean reading = true;
    public String noRoom = "";
    public boolean hasJit = true;

    /** What its process uses, whether it reads or not. */
    public double cores;

    /** What a message takes more, by its number in its load. */
    public LongUnaryOperator extraMicros = index -> 0;

    /** How long a message waits without keeping the reader busy, by the rate of its load. */
    public LongUnaryOperator heldMicros = rate -> 0;

    /** From the start of the test. */
    public double compilingUntilSeconds;

    public Predicate<Load> losing = load -> false;

    private final Rig rig;
    private final SendLog unusedLog = new SendLog(sentMicros -> 0, SendLog.Offsets.NOBODY);
    private final Deque<Load> loads = new ArrayDeque<>();
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private final JvmLog vitals = new JvmLog();
    private long startMicros;
    private long sentOfLoad = -1;
    private long busyUntil;

    public SimulatedFork(Rig rig, Plan plan) {
        this.rig = rig;
        this.plan = plan;
        this.scope = new ForkScope(
                new ForkScope.Shared(rig.supervisor, null, new Secrets(), () -> () -> Cores.UNKNOWN),
                new UsersCluster(Map.of("bootstrap.servers", "unused:1")),
                rig.folder.newFork(plan.engine().name(), false),
                plan.point());
        this.ledger = new Ledger(
                new LedgerSetup(
                        1,
                        1000,
                        false,
                        false,
                        true,
                        new ReadWorkload(),
                        1,
                        false,
                        plan.spec().faults().outage(),
                        Optional.empty()),
                Recorder.NONE);
        scope.vitals().add("engine", vitals, Optional::empty);
    }

    public LocalDriver driver() {
        return new LocalDriver(scope, plan.spec(), ledger, this, this, () -> noRoom) {
            @Override
            public Map<String, Double> compileShares(Map<String, Double> watched, int seconds) {
                return Map.of(
                        "engine",
                        Math.max(0, Math.min(1, (compilingUntilSeconds - rig.seconds() + seconds) / seconds))
                                * Math.signum(compilingUntilSeconds));
            }
        };
    }

    public Fork fork(StepListener... listeners) {
        return new Fork(scope, plan, this::driver, List.of(listeners));
    }

    /** Such as {@code warmup 1000}. */
    public List<String> loadsBegun() {
        return applied.stream()
                .map(one -> one.load().phase().label() + " " + one.load().rate())
                .toList();
    }

    @Override
    public void apply(Load... next) {
        loads.clear();
        loads.addAll(List.of(next));
        startMicros = rig.supervisor.nowMicros();
        sentOfLoad = -1;
    }

    @Override
    public boolean finished() {
        return loads.isEmpty();
    }

    @Override
    public void report() {
        long now = rig.supervisor.nowMicros();
        vitals.add(new Frame.Vitals(now, Math.round(cores * rig.seconds() * 1e9), 0, 0, 0));
        while (!loads.isEmpty()) {
            Load load = loads.element();
            if (sentOfLoad < 0) {
                startMicros = Math.max(startMicros, load.startMicros());
                if (startMicros > now) {
                    break;
                }
                applied.add(new Applied(load, startMicros));
                ledger.beginStep(load.phase(), startMicros);
                sentOfLoad = 0;
            }
            long due = startMicros + sentOfLoad * 1_000_000 / load.rate().perSecond();
            if (due > now) {
                break;
            } else if (sentOfLoad++ < load.messages() && due - startMicros < load.durationMicros()) {
                send(due, sentOfLoad == 1 && losing.test(load));
            } else {
                loads.remove();
                startMicros = Math.min(due, startMicros + Math.min(due, load.durationMicros()));
                sentOfLoad = -1;
            }
        }
        while (reading && !waiting.isEmpty() && waiting.element().readMicros() <= now) {
            Waiting next = waiting.remove();
            ledger.read(next.seq(), 0, next.seq(), 0, next.readMicros());
        }
    }

    private void send(long atMicros, boolean lost) {
        long seq = ledger.sends();
        ledger.sent(seq, 0, atMicros, atMicros, 0);
        if (acking) {
            ledger.acked(seq, seq, 0, atMicros + 50);
            busyUntil = Math.max(busyUntil, atMicros) + workMicros + extraMicros.applyAsLong(sentOfLoad);
            if (!lost) {
                waiting.add(new Waiting(
                        seq,
                        busyUntil
                                + heldMicros.applyAsLong(loads.element().rate().perSecond())));
            }
        }
    }

    @Override
    public RunFailure failure(Finding.Kind kind, String what, String cause) {
        return scope.failureOfSubject(kind, "The engine " + what, ": " + cause);
    }

    @Override
    public BooleanSupplier chase(Source sender) {
        return ledger.outstanding()::caughtUp;
    }

    @Override
    public SendLog sends() {
        return unusedLog;
    }

    @Override
    public Optional<Throwable> failure() {
        return Optional.empty();
    }

    @Override
    public Instances<?> instances() {
        throw new UnsupportedOperationException("it has no process");
    }

    @Override
    public boolean mayHaveJit() {
        return hasJit;
    }

    @Override
    public void launch() {}

    @Override
    public void awaitReady(Source sender) {}

    @Override
    public void sendMarkers() {}

    @Override
    public void close() {
        loads.clear();
    }
}
