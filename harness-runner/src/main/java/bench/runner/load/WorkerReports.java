package bench.runner.load;

import static java.util.Objects.requireNonNull;

import bench.core.Text;
import bench.core.ledger.distributed.MergedLedger;
import bench.core.result.Cores;
import bench.core.result.Finding;
import bench.core.result.JvmUsage;
import bench.core.result.WorkerFigures;
import bench.core.summary.Count;
import bench.core.summary.Tally;
import bench.core.summary.Vitals;
import bench.runner.kafka.Topics;
import bench.runner.process.FailureSource;
import bench.runner.process.Stall;
import bench.runner.process.VitalsWatch;
import bench.runner.scope.ForkScope;
import bench.runner.worker.Role;
import bench.runner.worker.Sightings;
import bench.runner.worker.Worker;
import bench.runner.worker.WorkerMessage;
import bench.runner.worker.WorkerPool;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Takes the workers' reports into one ledger, and notices from them that a worker or the engine has hung. */
final class WorkerReports {
    private static final int KEPT_REPORTS = 16;

    final MergedLedger ledger;

    private final ForkScope scope;
    private final WorkerPool pool;
    private final Stall reports;
    private final Stall reads;
    private final Map<Worker, Deque<WorkerMessage.Report>> latest = new HashMap<>();
    private final Map<TopicPartition, Long> readOffsets = new HashMap<>();

    /** Sets the workers' clocks, from when on they report every second. */
    WorkerReports(ForkScope scope, WorkerPool pool, Duration stallLimit) {
        this.scope = scope;
        this.pool = pool;
        long firstSecond = scope.supervisor().nowMicros() / 1_000_000;
        ledger = new MergedLedger(pool.ready.setup(), firstSecond, scope.files());
        reports = new Stall(scope.supervisor(), stallLimit.plusSeconds(2));
        reads = new Stall(scope.supervisor(), stallLimit.plusSeconds(2));
        IntStream.range(0, pool.timed.size()).forEach(this::listenTo);
        var unused = Worker.ask(
                pool.timed,
                index -> new WorkerMessage.SetClock(
                        pool.clocks.offsetMicros(index), pool.clocks.brokerMicros(), firstSecond),
                WorkerMessage.Done.class);
    }

    private void listenTo(int index) {
        Deque<WorkerMessage.Report> own = new ArrayDeque<>();
        latest.put(pool.timed.get(index), own);
        pool.timed.get(index).onReport(report -> {
            ledger.take(index, report.summary());
            report.readOffsets()
                    .forEach((topic, offsets) -> offsets.forEach((partition, offset) ->
                            readOffsets.merge(new TopicPartition(topic, partition), offset, Math::max)));
            own.addFirst(report);
            if (own.size() > KEPT_REPORTS) {
                own.removeLast();
            }
        });
    }

    /** Takes whether the subject has work. */
    void check(boolean readsDue, FailureSource subject) {
        ledger.lagging(ofLoads(WorkerMessage.Report::lagMicros).max().orElse(0));
        if (reports.stalled(ledger.knownUntilMicros(), true)) {
            throw pool.timed
                    .get(ledger.slowest())
                    .failure(Finding.Kind.HUNG, "hung", "no report " + reports.forHowLong());
        } else if (reads.stalled(ledger.reads(), readsDue)) {
            throw subject.failure(
                    Finding.Kind.HUNG,
                    "hung",
                    "it " + (ledger.headline().endsAtOutput() ? "answered" : "read") + " nothing " + reads.forHowLong()
                            + ", with " + Text.count(Math.max(1, ledger.unfinished())) + " or more messages waiting");
        }
    }

    private LongStream ofLoads(ToLongFunction<WorkerMessage.Report> figure) {
        return pool.loads.stream()
                .flatMap(worker -> requireNonNull(latest.get(worker)).stream().limit(1))
                .mapToLong(figure);
    }

    /** Whether every load worker has sent its part of the measurement that had this start. */
    boolean allSent(long startMicros) {
        return ofLoads(WorkerMessage.Report::cooledDownAtMicros)
                        .filter(at -> at >= startMicros)
                        .count()
                == pool.loads.size();
    }

    boolean anyFull() {
        return ofLoads(report -> report.full() ? 1 : 0).sum() > 0;
    }

    /** Keeps our own broker's disk small. Takes the size of a message there. */
    void trim(Topics owner, long recordBytes) {
        BiConsumer<Topics.Topic, Long> trim = (topic, bytes) -> scope.watch(owner.trimmer(
                topic, bytes, partition -> readOffsets.getOrDefault(new TopicPartition(topic.name(), partition), 0L)));
        trim.accept(pool.ready.topic(), recordBytes);
        Optional.ofNullable(pool.ready.outputs()).ifPresent(outputs -> {
            outputs.all().forEach(topic -> trim.accept(topic, recordBytes));
            Optional.ofNullable(outputs.sightings())
                    .ifPresent(topic -> trim.accept(topic, (long) Sightings.MAX_RECORD_BYTES));
        });
    }

    /** Those of the JVM that sends or reads at each worker take the place of the coordinator's. */
    Map<String, Double> compileShares(Map<String, Double> watched, int seconds) {
        Map<String, Double> shares = new LinkedHashMap<>(watched);
        shares.remove(VitalsWatch.COORDINATOR);
        pool.timed.forEach(worker -> shares.put(
                worker.role == Role.READER ? engineOf(worker) : worker.name,
                requireNonNull(latest.get(worker)).stream()
                        .limit(seconds)
                        .mapToDouble(WorkerMessage.Report::compileShare)
                        .average()
                        .orElse(1)));
        return shares;
    }

    /** The CPU time of one of several must not pass for the engine's. */
    private String engineOf(Worker reader) {
        return pool.readers.size() == 1 ? "engine" : "engine-" + (pool.readers.indexOf(reader) + 1);
    }

    /** Adds those of each worker. In pods the cores that count are those of the busiest, and not the coordinator's. */
    Vitals vitals(Vitals own, List<Vitals> used, boolean inPods) {
        Map<String, JvmUsage> jvms = new TreeMap<>(own.jvms());
        for (int index = 0; index < used.size(); index++) {
            Worker worker = pool.timed.get(index);
            used.get(index)
                    .jvms()
                    .forEach((role, usage) ->
                            jvms.put(role.equals(VitalsWatch.COORDINATOR) ? worker.name : engineOf(worker), usage));
        }
        return new Vitals(
                inPods ? new Cores(highest(used, Cores::busy), highest(used, Cores::stolen)) : own.cores(),
                jvms,
                own.remoteClocks(),
                used.stream()
                        .map(Vitals::clockStepMicros)
                        .max(Comparator.comparingLong(Math::abs))
                        .orElse(0L),
                used.stream().mapToLong(Vitals::lostSamples).sum());
    }

    private static @Nullable Double highest(List<Vitals> used, Function<Cores, @Nullable Double> share) {
        return used.stream()
                .flatMap(vitals -> Stream.ofNullable(share.apply(vitals.cores())))
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    WorkerFigures figuresOf(int index, long reportedBytes, @Nullable Boolean oneClock) {
        Worker worker = pool.timed.get(index);
        Tally own = ledger.tallyOf(index);
        return new WorkerFigures(
                worker.name,
                worker.node(),
                own.get(Count.SENT),
                own.get(Count.ACKED),
                own.get(Count.FAILED),
                own.get(Count.READ),
                own.get(Count.UNREAD),
                own.get(Count.MISSING),
                own.get(Count.DUPLICATE),
                pool.clocks.offsetMicros(index) / 1000.0,
                pool.clocks.errorMicros(index) / 1000.0,
                reportedBytes,
                oneClock);
    }
}
