package bench.runner;

import static java.util.Objects.requireNonNull;

import bench.api.internal.Frame;
import bench.api.internal.JvmMeter;
import bench.api.internal.WallClock;
import bench.core.health.ClockWatch;
import bench.core.health.JvmLog;
import bench.core.result.JvmUsage;
import bench.runner.process.ChildProcess;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** The vitals of the coordinator and of the children that take part in a fork. */
final class Jvms {
    private static final JvmMeter METER = new JvmMeter();
    private static final String COORDINATOR = "coordinator";

    private final Map<String, JvmLog> logs = new LinkedHashMap<>();
    private final Map<String, Long> pids = new HashMap<>();
    private final JvmLog own = new JvmLog();
    private final ClockWatch clock = new ClockWatch();
    private long lostBefore;

    Jvms() {
        logs.put(COORDINATOR, own);
        pids.put(COORDINATOR, ProcessHandle.current().pid());
    }

    void add(String role, ChildProcess child) {
        logs.put(role, child.jvm());
        pids.put(role, child.pid());
        lostBefore += child.jvm().lostSamples();
    }

    /** Children report by themselves; this is the coordinator's turn. */
    void sample() {
        own.add(METER.vitals(0));
        for (Frame.Pause pause = METER.nextPause(); pause != null; pause = METER.nextPause()) {
            own.add(pause);
        }
        clock.observe(System.nanoTime(), WallClock.micros(), System.nanoTime());
    }

    ClockWatch clock() {
        return clock;
    }

    long lostSamples() {
        return logs.values().stream().mapToLong(JvmLog::lostSamples).sum() - lostBefore;
    }

    Map<String, Double> compileShares(long fromMicros, long toMicros) {
        Map<String, Double> shares = new LinkedHashMap<>();
        logs.forEach((role, log) -> shares.put(role, log.compileShare(fromMicros, toMicros)));
        return shares;
    }

    Map<String, JvmUsage> usage(long originMicros, long fromMicros, long toMicros, long messages) {
        Map<String, JvmUsage> usage = new TreeMap<>();
        logs.forEach((role, log) -> log.usage(
                        originMicros,
                        fromMicros,
                        toMicros,
                        messages,
                        Machine.peakResidentBytes(requireNonNull(pids.get(role)))
                                .orElse(null))
                .ifPresent(used -> usage.put(role, used)));
        return usage;
    }
}
