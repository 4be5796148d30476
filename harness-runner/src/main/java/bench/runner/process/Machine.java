package bench.runner.process;

import static java.util.Objects.requireNonNullElse;

import bench.api.internal.JvmMeter;
import bench.core.result.Cores;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The hardware under the coordinator. */
public final class Machine {
    private static final OperatingSystemMXBean SYSTEM =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    /** The place, in /proc/stat, of the time that a virtual machine's host gave to others. */
    private static final int STEAL = 7;

    private static final int IDLE = 3;
    private static final int IO_WAIT = 4;
    private static final int MIN_TICKS = 100;

    private Machine() {}

    public static Map<String, Object> facts() {
        Map<String, Object> facts = new TreeMap<>();
        facts.put("bench", Installation.version());
        facts.put("os", SYSTEM.getName() + " " + SYSTEM.getVersion() + " " + SYSTEM.getArch());
        Host.THIS.field("proc/cpuinfo", "model name").ifPresent(model -> facts.put("cpu", model));
        facts.put("cores", SYSTEM.getAvailableProcessors());
        facts.put("memoryGiB", memoryGiB());
        facts.put("coordinatorJava", JvmMeter.javaVersion());
        return facts;
    }

    public static long memoryGiB() {
        return Math.round(SYSTEM.getTotalMemorySize() / (double) (1L << 30));
    }

    /** Starts watching the cores. The answer is their use since then, less what this count of CPU time has grown by. */
    public static Supplier<Cores> watchCores(LongSupplier idleNanos) {
        long startNanos = System.nanoTime();
        long idleBefore = idleNanos.getAsLong();
        var unused = SYSTEM.getCpuLoad();
        long[] before = cpuTicks();
        return () -> {
            double busy = SYSTEM.getCpuLoad();
            double idle = (double) (idleNanos.getAsLong() - idleBefore)
                    / (System.nanoTime() - startNanos)
                    / SYSTEM.getAvailableProcessors();
            long[] now = cpuTicks();
            long elapsed = Arrays.stream(now).sum() - Arrays.stream(before).sum();
            return new Cores(
                    busy >= 0 ? Math.round(Math.max(0, busy - idle) * 1000) / 1000.0 : null,
                    elapsed < MIN_TICKS || now.length <= STEAL || before.length <= STEAL
                            ? null
                            : Math.round((now[STEAL] - before[STEAL]) * 1000.0 / elapsed) / 1000.0);
        };
    }

    /** The same for a worker. In a pod the JVM tells only of its own container, whose neighbours may have filled the node. */
    public static Supplier<Cores> watchNode() {
        Supplier<Cores> own = watchCores(() -> 0);
        long[] before = cpuTicks();
        return () -> onNode(own.get(), before, cpuTicks());
    }

    static Cores onNode(Cores own, long[] before, long[] now) {
        long elapsed = Arrays.stream(now).sum() - Arrays.stream(before).sum();
        if (elapsed < MIN_TICKS || before.length <= STEAL || now.length <= STEAL) {
            return own;
        }
        long idle = now[IDLE] - before[IDLE] + now[IO_WAIT] - before[IO_WAIT];
        return new Cores(
                Math.max(requireNonNullElse(own.busy(), 0.0), Math.round((elapsed - idle) * 1000.0 / elapsed) / 1000.0),
                own.stolen());
    }

    /** Linux's totals by state, up to steal; none elsewhere. */
    private static long[] cpuTicks() {
        return Host.THIS.field("proc/stat", "cpu ").stream()
                .flatMap(Pattern.compile(" +")::splitAsStream)
                .skip(1)
                .limit(STEAL + 1)
                .mapToLong(Long::parseLong)
                .toArray();
    }

    public static Optional<Long> peakResidentBytes(long pid) {
        return Host.THIS.bytes("proc/" + pid + "/status", "VmHWM");
    }
}
