package bench.runner;

import bench.api.internal.JvmMeter;
import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The hardware under the coordinator. */
final class Machine {
    private static final OperatingSystemMXBean SYSTEM =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    private Machine() {}

    static Map<String, Object> facts() {
        Map<String, Object> facts = new TreeMap<>();
        facts.put("bench", Installation.version());
        facts.put("os", SYSTEM.getName() + " " + SYSTEM.getVersion() + " " + SYSTEM.getArch());
        procLine(Path.of("/proc/cpuinfo"), "model name").ifPresent(model -> facts.put("cpu", model));
        facts.put("cores", SYSTEM.getAvailableProcessors());
        facts.put("memoryGiB", Math.round(SYSTEM.getTotalMemorySize() / (double) (1L << 30)));
        facts.put("coordinatorJava", JvmMeter.javaVersion());
        return facts;
    }

    /** The busy share of all cores since the last call, or NaN if the system does not say. */
    static double cpuLoadSinceLastCall() {
        double load = SYSTEM.getCpuLoad();
        return load < 0 ? Double.NaN : load;
    }

    static Optional<Long> peakResidentBytes(long pid) {
        return procLine(Path.of("/proc", Long.toString(pid), "status"), "VmHWM")
                .map(value -> Long.parseLong(value.replaceAll("\\D", "")) * 1024);
    }

    private static Optional<String> procLine(Path file, String key) {
        try (Stream<String> lines = Files.lines(file)) {
            return lines.filter(line -> line.startsWith(key))
                    .findFirst()
                    .map(line -> line.substring(line.indexOf(':') + 1).strip());
        } catch (IOException | UncheckedIOException notLinux) {
            return Optional.empty();
        }
    }
}
