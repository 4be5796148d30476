package bench.runner.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import bench.api.internal.Threads;
import bench.core.Text;
import bench.core.value.JobVariables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * The containers of a job, which Docker's daemon starts and which so are no children of ours. They are known by a label
 * with the name of the job's scratch folder. guard.sh removes them by the same.
 */
public final class Containers {
    /** Compose labels all that it makes with this. */
    static final String PROJECT = "COMPOSE_PROJECT_NAME";

    private static final String LABEL = "com.docker.compose.project=";
    private static final Duration DEADLINE = Duration.ofSeconds(10);

    private final Path scratch;
    private final Queue<Long> found = new ConcurrentLinkedQueue<>();
    private volatile boolean used;
    private volatile boolean anyFound;
    private volatile Optional<Long> lastPid = Optional.empty();
    private volatile boolean anyLocal;
    private volatile boolean over;
    private boolean searched;

    Containers(Path scratch) {
        this.scratch = scratch;
    }

    /** Only the names of the variables are in the command. Each of our files is mounted by itself, for an image that runs as any user. */
    public static String runCommand(
            String image, Map<String, String> variables, Path scratch, Optional<Double> cpuLimit) throws IOException {
        List<String> words = new ArrayList<>(
                List.of("docker", "run", "--rm", "--network", "host", "--label", LABEL + scratch.getFileName()));
        new TreeSet<>(variables.keySet()).forEach(name -> words.addAll(List.of("--env", name)));
        try (Stream<Path> files = Files.list(scratch)) {
            for (Path file : files.toList()) {
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
                words.addAll(List.of("--volume", file + ":" + file + ":ro"));
            }
        }
        Optional.ofNullable(variables.get(JobVariables.PROBE))
                .ifPresent(pipe -> words.addAll(List.of("--volume", pipe + ":" + pipe)));
        cpuLimit.ifPresent(cores -> words.addAll(
                List.of("--cpu-period", "100000", "--cpu-quota", Long.toString(Math.round(cores * 100_000)))));
        words.add(image);
        return words.stream().map(Text::quoted).collect(joining(" ", "exec ", ""));
    }

    /** Tells the guard that the job may use Docker. */
    void expect() {
        try {
            if (!used) {
                used = true;
                Files.writeString(scratch.resolve("docker"), "");
            }
        } catch (IOException gone) {
            // The job has ended.
        }
    }

    /** Looks for its containers until there is one, or until the last search. */
    void await() {
        expect();
        if (!searched) {
            searched = true;
            Threads.daemon("bench-containers", () -> {
                while (!anyFound && !over && Files.exists(scratch)) {
                    LockSupport.parkNanos(1_000_000_000);
                    search();
                }
            });
        }
    }

    void searchLast() {
        search();
        searched = true;
        over = true;
    }

    /** Whether a process of one is known. */
    boolean anyLocal() {
        return anyLocal;
    }

    Optional<Long> lastPid() {
        return lastPid;
    }

    boolean any() {
        return anyFound;
    }

    /** A process id counts only if it is of this machine, and not of the virtual one in which the daemon may run. */
    private void search() {
        List<String> ids = ids();
        anyFound |= !ids.isEmpty();
        for (String line : ids.isEmpty()
                ? List.<String>of()
                : docker(List.of("inspect", "--format", "{{.Id}} {{.State.Pid}}"), ids)) {
            String[] parts = line.split(" ", -1);
            if (parts.length == 2
                    && new Host(Path.of("/proc", parts[1]))
                            .lines("cgroup").stream().anyMatch(group -> group.contains(parts[0]))) {
                lastPid = Optional.of(Long.valueOf(parts[1]));
                found.add(Long.valueOf(parts[1]));
                anyLocal = true;
            }
        }
    }

    /** The first process of each that has been found since the last call. */
    void drain(LongConsumer pids) {
        for (Long pid = found.poll(); pid != null; pid = found.poll()) {
            pids.accept(pid);
        }
    }

    void kill() {
        List<String> ids = ids();
        if (!ids.isEmpty()) {
            docker(List.of("kill"), ids);
        }
    }

    private List<String> ids() {
        return used
                ? docker(List.of("ps", "--quiet", "--filter"), List.of("label=" + LABEL + scratch.getFileName()))
                : List.of();
    }

    /** Nothing if it fails. */
    private static List<String> docker(List<String> command, List<String> arguments) {
        ProcessBuilder builder = new ProcessBuilder("docker").redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.command().addAll(command);
        builder.command().addAll(arguments);
        try {
            Process docker = builder.start();
            if (docker.waitFor(DEADLINE.toMillis(), TimeUnit.MILLISECONDS)) {
                return docker.inputReader(UTF_8).lines().toList();
            }
            docker.destroyForcibly();
        } catch (IOException absent) {
            return List.of();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return List.of();
    }
}
