package bench.runner.process;

import bench.api.internal.Frame;
import bench.api.internal.JvmMeter;
import bench.api.internal.WallClock;
import bench.core.result.Cores;
import bench.core.result.Details;
import bench.core.result.JvmUsage;
import bench.core.summary.Stretch;
import bench.core.summary.Vitals;
import bench.core.verdict.ClockWatch;
import bench.core.verdict.JvmLog;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The vitals and clocks of the coordinator and of every other JVM that takes part in a fork. */
public final class VitalsWatch implements AutoCloseable {
    /** A child reports ten times a second, but an executor that has gone never does. */
    private static final Duration REPORT_DEADLINE = Duration.ofSeconds(1);

    public static final String COORDINATOR = "coordinator";
    private static final String EXECUTOR = "executor-";

    /** What does not report by itself. */
    private record Watched(JvmLog log, Supplier<Optional<Long>> peakResidentBytes, BooleanSupplier known) {}

    private final Map<String, Node> children = new LinkedHashMap<>();
    private final Map<String, Watched> jobs = new LinkedHashMap<>();
    private final JvmLog own = new JvmLog();
    private final ClockWatch clock = new ClockWatch();
    private final JvmMeter meter = new JvmMeter();

    private Cores cores = Cores.UNKNOWN;
    private long lostBefore;

    public void add(String role, Node child) {
        children.put(role, child);
        lostBefore += child.self().log().lostSamples();
    }

    public void add(String role, JobProcess job) {
        jobs.put(role, new Watched(job.tree().log, job.tree()::peakResidentBytes, job::usageIsKnown));
    }

    public void add(String role, JvmLog log, Supplier<Optional<Long>> peakResidentBytes) {
        jobs.put(role, new Watched(log, peakResidentBytes, () -> true));
    }

    /** Children report by themselves; this is the coordinator's turn. */
    public void sample() {
        own.add(meter.vitals(0));
        for (Frame.Pause pause = meter.nextPause(); pause != null; pause = meter.nextPause()) {
            own.add(pause);
        }
        clock.observe(System.nanoTime(), WallClock.micros(), System.nanoTime());
    }

    /** What clocks and cores did before now does not count. */
    public void start() {
        clock.forgetSteps();
        peers().values().forEach(Peer::forgetErrors);
        cores = Cores.UNKNOWN;
    }

    /** Takes the use of the cores meanwhile, which forks that run side by side share. */
    public void stop(Cores used) {
        cores = used;
    }

    /** Waits until every JVM has told what it knew at this moment. */
    public void awaitReports(Supervisor supervisor) {
        awaitReports(supervisor, supervisor.nowMicros());
    }

    public void awaitReports(Supervisor supervisor, long ofMicros) {
        supervisor.within(REPORT_DEADLINE, () -> logs().values().stream().allMatch(log -> log.reaches(ofMicros)));
    }

    /** Pauses are placed on a time axis that begins at the origin. */
    public Vitals over(long originMicros, Stretch stretch) {
        long lost = logs().values().stream().mapToLong(JvmLog::lostSamples).sum() - lostBefore;
        return new Vitals(cores, usage(originMicros, stretch), remoteClocks(), clock.largestStepMicros(), lost);
    }

    /** Of the executors, and of any child whose clock is not ours. */
    private List<Details.RemoteClockOffset> remoteClocks() {
        return peers().entrySet().stream()
                .map(peer -> peer.getValue().clockOffset(peer.getKey()))
                .filter(offset -> offset.jvm().startsWith(EXECUTOR) || offset.offset() != 0)
                .toList();
    }

    public Map<String, Double> compileShares(long fromMicros, long toMicros) {
        Map<String, Double> shares = new LinkedHashMap<>();
        logs().forEach((role, log) -> shares.put(role, log.compileShare(fromMicros, toMicros)));
        return shares;
    }

    private Map<String, JvmUsage> usage(long originMicros, Stretch stretch) {
        Map<String, JvmUsage> usage = new TreeMap<>();
        logs().forEach((role, log) -> {
            Optional<Long> pid = role.equals(COORDINATOR)
                    ? Optional.of(ProcessHandle.current().pid())
                    : Optional.ofNullable(children.get(role)).map(Node::pid);
            Long peakBytes = pid.flatMap(Machine::peakResidentBytes).orElse(null);
            log.usage(originMicros, stretch, peakBytes).ifPresent(used -> usage.put(role, used));
        });
        jobs.forEach((role, job) -> job.log()
                .usage(originMicros, stretch, job.peakResidentBytes().get().orElse(null))
                .filter(used -> job.known().getAsBoolean())
                .ifPresent(used -> usage.put(role, used.withoutHeap())));
        return usage;
    }

    private Map<String, Peer> peers() {
        Map<String, Peer> peers = new LinkedHashMap<>();
        children.forEach((role, child) -> {
            peers.put(role, child.self());
            List<Peer> executors = child.executors();
            IntStream.range(0, executors.size())
                    .forEach(index -> peers.put(EXECUTOR + (index + 1), executors.get(index)));
        });
        return peers;
    }

    private Map<String, JvmLog> logs() {
        Map<String, JvmLog> logs = new LinkedHashMap<>(Map.of(COORDINATOR, own));
        peers().forEach((role, peer) -> logs.put(role, peer.log()));
        jobs.forEach((role, job) -> logs.put(role, job.log()));
        return logs;
    }

    @Override
    public void close() {
        meter.close();
    }
}
