package bench.runner.process;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the CPU controller of Linux's control groups under this root, in either of their versions. */
public record ControlGroups(Path root) {
    public static final ControlGroups THIS = new ControlGroups(Path.of("/"));

    /** What a group's limit has done so far. */
    public record Counts(long periods, long throttledPeriods, long throttledMicros) {
        public static final Counts NONE = new Counts(0, 0, 0);

        public Counts plus(Counts other, int sign) {
            return new Counts(
                    periods + sign * other.periods,
                    throttledPeriods + sign * other.throttledPeriods,
                    throttledMicros + sign * other.throttledMicros);
        }
    }

    /** Takes a process id, or {@code self}. A container sees only the end of its group's path. */
    public Optional<Path> folderOf(String process) {
        List<String[]> lines = new Host(root)
                .lines("proc/" + process + "/cgroup").stream()
                        .map(line -> line.split(":", 3))
                        .toList();
        Optional<String[]> first = lines.stream()
                .filter(line -> List.of(line[1].split(",", -1)).contains("cpu"))
                .findFirst();
        Path mount = root.resolve(first.isPresent() ? "sys/fs/cgroup/cpu" : "sys/fs/cgroup");
        return first.or(() -> lines.stream().filter(line -> line[1].isEmpty()).findFirst())
                .flatMap(line -> Stream.iterate(
                                line[2], path -> !path.isEmpty(), path -> path.replaceFirst("^/[^/]*", ""))
                        .map(path -> mount.resolve(path.substring(1)))
                        .filter(Files::isDirectory)
                        .findFirst())
                .or(() -> first.map(any -> mount));
    }

    /** The cores that the group may use; nothing if it has no limit. */
    public static Optional<Double> limitOf(Path folder) {
        Host group = new Host(folder);
        return group.field("cpu.max", "")
                .or(() -> group.field("cpu.cfs_quota_us", "")
                        .map(quota -> quota + " "
                                + group.field("cpu.cfs_period_us", "").orElse("")))
                .filter(text -> text.matches("\\d+ \\d+"))
                .map(text -> text.split(" ", -1))
                .map(parts -> Double.parseDouble(parts[0]) / Double.parseDouble(parts[1]));
    }

    /** Nothing once the group has gone. Version 1 gives its time in nanoseconds. */
    public static Optional<Counts> countsOf(Path folder) {
        Map<String, Long> stat = new Host(folder)
                .lines("cpu.stat").stream()
                        .map(line -> line.split(" ", -1))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> Long.valueOf(pair[1])));
        return Optional.ofNullable(stat.get("nr_periods"))
                .map(periods -> new Counts(
                        periods,
                        stat.getOrDefault("nr_throttled", 0L),
                        stat.getOrDefault("throttled_usec", stat.getOrDefault("throttled_time", 0L) / 1000)));
    }

    /** Our own group, if one with a limit can be made below it as things stand. No controller is ever turned on for that. */
    Optional<Path> ownIfWritable() {
        return folderOf("self")
                .filter(Files::isWritable)
                .filter(own -> Files.exists(own.resolve("cpu.cfs_quota_us"))
                        || List.of(new Host(own)
                                        .field("cgroup.subtree_control", "")
                                        .orElse("")
                                        .split(" ", -1))
                                .contains("cpu"));
    }
}
