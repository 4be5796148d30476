package bench.runner;

import bench.api.internal.Frame;
import bench.api.internal.JvmMeter;
import bench.api.internal.WallClock;
import bench.core.health.ClockWatch;
import bench.core.health.JvmLog;
import bench.core.result.JvmUsage;
import bench.core.result.Result;
import bench.runner.process.ChildProcess;
import bench.runner.process.Peer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The vitals and clocks of the coordinator and of every other JVM that takes part in a fork. */
final class Jvms {
    private static final JvmMeter METER = new JvmMeter();
    private static final String COORDINATOR = "coordinator";
    private static final String EXECUTOR = "executor-";

    private final Map<String, ChildProcess> children = new LinkedHashMap<>();
    private final JvmLog own = new JvmLog();
    private final ClockWatch clock = new ClockWatch();
    private long lostBefore;

    void add(String role, ChildProcess child) {
        children.put(role, child);
        lostBefore += child.self().log().lostSamples();
    }

    /** Children report by themselves; this is the coordinator's turn. */
    void sample() {
        own.add(METER.vitals(0));
        for (Frame.Pause pause = METER.nextPause(); pause != null; pause = METER.nextPause()) {
            own.add(pause);
        }
        clock.observe(System.nanoTime(), WallClock.micros(), System.nanoTime());
    }

    /** What clocks did before now does not count. */
    void beginMeasurement() {
        clock.forgetSteps();
        peers().values().forEach(Peer::forgetErrors);
    }

    long largestClockStepMicros() {
        return clock.largestStepMicros();
    }

    /** Of the executors, and of any child whose clock is not ours. */
    List<Result.RemoteClockOffset> remoteClocks() {
        return peers().entrySet().stream()
                .map(peer -> peer.getValue().clockOffset(peer.getKey()))
                .filter(offset -> offset.jvm().startsWith(EXECUTOR) || offset.offset() != 0)
                .toList();
    }

    long lostSamples() {
        return logs().values().stream().mapToLong(JvmLog::lostSamples).sum() - lostBefore;
    }

    Map<String, Double> compileShares(long fromMicros, long toMicros) {
        Map<String, Double> shares = new LinkedHashMap<>();
        logs().forEach((role, log) -> shares.put(role, log.compileShare(fromMicros, toMicros)));
        return shares;
    }

    Map<String, JvmUsage> usage(long originMicros, long fromMicros, long toMicros, long messages) {
        Map<String, JvmUsage> usage = new TreeMap<>();
        logs().forEach((role, log) -> {
            Optional<Long> pid = role.equals(COORDINATOR)
                    ? Optional.of(ProcessHandle.current().pid())
                    : Optional.ofNullable(children.get(role)).map(ChildProcess::pid);
            log.usage(
                            originMicros,
                            fromMicros,
                            toMicros,
                            messages,
                            pid.flatMap(Machine::peakResidentBytes).orElse(null))
                    .ifPresent(used -> usage.put(role, used));
        });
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
        return logs;
    }
}
