package bench.runner.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import bench.core.Secrets;
import bench.core.result.Finding;
import bench.core.value.FaultPlan;
import bench.core.value.JobVariables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The user's command with all that it starts, under guard.sh. While it is open, the supervisor notices its death. */
public final class JobProcess implements FailureSource, Instance, AutoCloseable {
    /**
     * A command to start.
     *
     * @param title how messages name it
     * @param scratch a private folder, which goes with the job
     * @param hint may know the cause of a failure
     */
    public record Launch(
            String title,
            String command,
            Map<String, String> environment,
            Path scratch,
            Path log,
            Supplier<Optional<String>> hint) {}

    private static final Duration GRACE = Duration.ofSeconds(5);

    private final Launch launch;
    private final Supervisor supervisor;
    private final Process guard;
    private final NodeLog log;
    private final ProcessTree tree;
    private final Containers containers;
    private final Supervisor.Registration registration;
    private boolean showsLog;

    public JobProcess(Launch launch, Supervisor supervisor, Secrets secrets) {
        this.launch = launch;
        this.supervisor = supervisor;
        this.containers = new Containers(launch.scratch());
        if (launch.command().contains("docker")) {
            containers.expect();
        }
        try (InputStream script = requireNonNull(JobProcess.class.getResourceAsStream("guard.sh"))) {
            Path file = launch.scratch().resolve("guard.sh");
            Files.copy(script, file);
            // In a process group of its own, the guard outlives a signal to the whole of bench's process group.
            String ownGroup =
                    "command -v perl >/dev/null && exec perl -e 'setpgrp; exec @ARGV' sh \"$@\"; exec sh \"$@\"";
            String scratch = launch.scratch().toString();
            String graceTenths = Long.toString(GRACE.toMillis() / 100);
            ProcessBuilder builder = new ProcessBuilder(
                            "sh", "-c", ownGroup, "bench", file.toString(), scratch, graceTenths, launch.command())
                    .redirectErrorStream(true);
            builder.environment().keySet().removeAll(JobVariables.ALL);
            builder.environment()
                    .put(Containers.PROJECT, launch.scratch().getFileName().toString());
            builder.environment().putAll(launch.environment());
            guard = builder.start();
        } catch (IOException e) {
            throw RunFailure.of(launch.title() + " could not be started: " + e.getMessage(), e);
        }
        log = new NodeLog(guard.getInputStream(), launch.log(), secrets);
        tree = new ProcessTree(Path.of("/proc"), guard.pid(), "BENCH_JOB=" + launch.scratch());
        registration = supervisor.watch(this::check);
    }

    /** Linux may share the cores out by session, and the spinners then do not give way to the job. */
    public boolean hasLeftSession() {
        Function<String, Optional<String>> session = pid -> Host.THIS.field("proc/" + pid + "/status", "NSsid");
        return pid().flatMap(session)
                .filter(own -> !session.apply("self").equals(Optional.of(own)))
                .isPresent();
    }

    /** For when it is at work, and so has all its containers. */
    public void findContainers() {
        containers.searchLast();
    }

    /** Whether it runs containers that do not have our label, and so are beyond faults and cleaning up. */
    public boolean hasUnknownContainers() {
        return tree.runsDocker() && !containers.any();
    }

    /** Otherwise its processes here are only Docker's client. */
    boolean usageIsKnown() {
        return !tree.runsDocker() || containers.anyLocal();
    }

    ProcessTree tree() {
        return tree;
    }

    private void check() {
        containers.drain(tree::adopt);
        tree.sample(supervisor.nowMicros());
        if (tree.runsDocker()) {
            containers.await();
        }
        Optional<Integer> exitCode = exitCode();
        if (exitCode.isPresent()) {
            RunFailure death = describe(
                    Finding.Kind.CHILD_DIED, "died with exit code " + exitCode.get(), likelyCause(exitCode.get()));
            // With these codes Docker or the shell says that it never ran the job.
            throw exitCode.get() >= 125 && exitCode.get() <= 127 ? death : death.ofProcess(launch.log());
        } else if (!guard.isAlive()) {
            throw describe(Finding.Kind.CHILD_DIED, "lost the shell that guards it", "something killed that shell");
        }
    }

    private Optional<Integer> exitCode() {
        Path status = launch.scratch().resolve("status");
        return status.toFile().length() == 0
                ? Optional.empty()
                : new Host(launch.scratch()).field("status", "").map(Integer::valueOf);
    }

    static String likelyCause(int exitCode) {
        return switch (exitCode) {
            case 0 -> "it ended by itself, and must stay in the foreground until it is stopped";
            case 125 -> "Docker could not start it; is its daemon running, and is the image there?";
            case 126 -> "the command could not be run; is the file executable?";
            case 127 -> "command not found; check its spelling, PATH and the working folder";
            case 137 -> "it was killed by signal 9, as when memory runs out";
            default -> exitCode > 128 && exitCode <= 192 ? "it was killed by signal " + (exitCode - 128) : "";
        };
    }

    /** A failure of this job. Its last lines are shown once it has stopped, since it may have held them back. */
    @Override
    public RunFailure failure(Finding.Kind kind, String what, String cause) {
        return describe(kind, what, cause).ofProcess(launch.log());
    }

    private RunFailure describe(Finding.Kind kind, String what, String cause) {
        showsLog = true;
        return supervisor.failure(
                kind,
                launch.title() + " " + what,
                Stream.concat(Stream.of(cause), launch.hint().get().stream())
                        .filter(part -> !part.isEmpty())
                        .collect(joining(". Also, ")),
                launch.log());
    }

    @Override
    public boolean hasStarted() {
        return pid().isPresent();
    }

    @Override
    public Optional<Long> mainPid() {
        return containers.any() ? containers.lastPid() : pid().map(Long::valueOf);
    }

    private Optional<String> pid() {
        return new Host(launch.scratch()).field("pid", "").filter(pid -> !pid.isBlank());
    }

    @Override
    public String signalTarget() {
        if (containers.any()) {
            throw new RunFailure(
                    Finding.Kind.FAILED, "No signal reaches the job's containers. Use --fault exec with docker pause.");
        }
        return "-" + pid().orElseThrow();
    }

    /** The parents die first, so that none hears of a child's death. */
    @Override
    public void kill() {
        registration.close();
        containers.kill();
        pid().flatMap(pid -> ProcessHandle.of(Long.parseLong(pid))).stream()
                .flatMap(job -> Stream.of(Stream.of(job), job.descendants(), tree.members())
                        .flatMap(some -> some))
                .filter(member -> member.pid() != guard.pid())
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
        retire();
    }

    /** The guard takes a line with the tenths of a second that it is to wait before SIGKILL. */
    @Override
    public BooleanSupplier terminate() {
        try {
            guard.getOutputStream().write((FaultPlan.GRACE.toMillis() / 100 + "\n").getBytes(UTF_8));
        } catch (IOException gone) {
            // As good as ended.
        }
        retire();
        return () -> !guard.isAlive();
    }

    @Override
    public void retire() {
        registration.close();
        try {
            guard.getOutputStream().close();
        } catch (IOException gone) {
            // As good as closed.
        }
    }

    /** Has its last lines shown, although it did not end the fork. */
    public void blame() {
        showsLog = true;
    }

    @Override
    public void close() {
        registration.close();
        Optional<Integer> exitCode = exitCode();
        List<ProcessHandle> known =
                Stream.concat(guard.descendants(), tree.members()).toList();
        try {
            guard.getOutputStream().close();
            guard.waitFor(GRACE.multipliedBy(3).toMillis(), TimeUnit.MILLISECONDS);
            if (showsLog) {
                showLastLines(exitCode);
            }
        } catch (IOException gone) {
            // As good as closed.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            if (guard.isAlive()) {
                containers.kill();
            }
            known.forEach(ProcessHandle::destroyForcibly);
            guard.destroyForcibly();
        }
    }

    private void showLastLines(Optional<Integer> exitCode) throws InterruptedException {
        String end = exitCode.map(code -> " had exit code " + code)
                .orElse(" has no exit code of its own, since bench stopped it");
        NodeLog.show(supervisor.progress(), launch.title() + end, log.lastLines());
    }

    /** True unless it is known to have none. */
    public boolean mayHaveJit() {
        return !tree.runsOnlyCodeFromFiles();
    }
}
