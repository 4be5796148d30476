package bench.runner.process;

import bench.core.UsageError;
import bench.core.result.Cores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the cores from halting. A virtual machine's host is slow to wake a halted core, and every hand-over between
 * threads would wait for that. At SCHED_IDLE a spinner gives way at once to any other thread.
 */
public final class Spinners implements AutoCloseable {
    /** It also ends by itself if its guard is killed. */
    private static final String SPIN = "while kill -0 $PPID; do :; done";

    private static @Nullable Boolean possible;

    private final List<GuardedCommand> running = new ArrayList<>();

    /**
     * Whether they are to run, for on, off or auto. A spinner gives way only within its own control group, so it would
     * take cores from a broker or an engine that bench did not start itself, or that Docker or systemd has put in another.
     */
    public static boolean wanted(String asked, boolean allStartedByBench) {
        if (asked.equals("on") && !possible()) {
            String need =
                    "be off or auto here, since it needs Linux with chrt and taskset, and the right to use SCHED_IDLE";
            throw UsageError.must("--keep-awake", need, asked);
        }
        return asked.equals("on")
                || (asked.equals("auto") && allStartedByBench && Host.THIS.gainsFromSpinning() && possible());
    }

    private static boolean possible() {
        if (possible == null) {
            try (GuardedCommand test = new GuardedCommand(
                    command(Host.THIS.cpus().stream().findFirst().orElse(0), ":"))) {
                possible = test.shell.waitFor(10, TimeUnit.SECONDS) && test.shell.exitValue() == 0;
            } catch (IOException | InterruptedException e) {
                return false;
            }
        }
        return possible;
    }

    private static List<String> command(int cpu, String script) {
        return List.of("taskset", "-c", Integer.toString(cpu), "chrt", "-i", "0", "sh", "-c", script);
    }

    /** Starts or stops them. */
    public void keepAwake(boolean on) {
        if (!on) {
            close();
        } else if (running.isEmpty() || !running.stream().allMatch(spinner -> spinner.shell.isAlive())) {
            close();
            try {
                for (int cpu : Host.THIS.cpus()) {
                    running.add(new GuardedCommand(command(cpu, SPIN)));
                }
            } catch (IOException e) {
                throw new UncheckedIOException("cannot keep the cores awake", e);
            }
        }
    }

    /** Starts watching the cores. The answer is their use since then, to which the spinners' does not count. */
    public Supplier<Cores> watchCores() {
        List<ProcessHandle> spinners =
                running.stream().flatMap(spinner -> spinner.shell.children()).toList();
        return Machine.watchCores(() -> spinners.stream()
                .flatMap(spinner -> spinner.info().totalCpuDuration().stream())
                .mapToLong(Duration::toNanos)
                .sum());
    }

    @Override
    public void close() {
        running.forEach(GuardedCommand::close);
        running.clear();
    }
}
