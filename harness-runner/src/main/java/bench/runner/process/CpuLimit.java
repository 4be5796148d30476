package bench.runner.process;

import bench.core.Text;
import bench.core.UsageError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Starts a process in a control group of its own, with a quota for each 100 ms as Kubernetes gives a container. */
public final class CpuLimit {
    private static final long PERIOD_MICROS = 100_000;

    /** systemd takes a quota without a word even where it has not been given the controller, so that is tried out. */
    private static final String HAS_QUOTA =
            "grep -q '^[0-9]' \"/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup)/cpu.max\"";

    private CpuLimit() {}

    /** Refuses where no such group can be had. */
    public static void check() {
        if (!staysInOwnGroup() && !systemdLimits()) {
            throw new UsageError(
                    "--cpu-limit needs a control group, and none can be had here. On Linux with systemd, log in so that systemctl --user works, and have Delegate=cpu in user@.service; or on a host with version 1 of control groups, run bench as root; or give the job as --job-image");
        }
    }

    /** Whether its groups are made below our own, and not elsewhere by systemd. */
    public static boolean staysInOwnGroup() {
        return ControlGroups.THIS.ownIfWritable().isPresent();
    }

    private static boolean systemdLimits() {
        ProcessBuilder trial = new ProcessBuilder(new ArrayList<>(ofSystemd(0.5)))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        trial.command().addAll(List.of("sh", "-c", HAS_QUOTA));
        try {
            Process process = trial.start();
            boolean ended = process.waitFor(10, TimeUnit.SECONDS);
            process.destroyForcibly();
            return ended && process.exitValue() == 0;
        } catch (IOException absent) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static List<String> ofSystemd(double cores) {
        return List.of(
                "systemd-run",
                "root".equals(System.getProperty("user.name")) ? "--system" : "--user",
                "--scope",
                "--quiet",
                "--collect",
                // Or the command line would be the unit's description, in the journal.
                "--description=bench",
                "--property",
                Text.format("CPUQuota=%.1f%%", cores * 100).replace(".0%", "%"),
                "--");
    }

    /** Returns the words that go before a command, which keeps its process id. Takes where to leave what removes the group. */
    public static List<String> prefix(double cores, Consumer<Runnable> onClose) {
        Path parent = ControlGroups.THIS.ownIfWritable().orElse(null);
        if (parent == null) {
            return ofSystemd(cores);
        }
        Path group = parent.resolve("bench-" + UUID.randomUUID());
        try {
            onClose.accept(
                    new CleanupShell(
                            "mkdir \"$1\"",
                            "for _ in $(seq 300); do rmdir \"$1\" && break; sleep 0.1; done",
                            group.toString())::close);
            long quota = Math.round(cores * PERIOD_MICROS);
            if (Files.exists(group.resolve("cpu.max"))) {
                Files.writeString(group.resolve("cpu.max"), quota + " " + PERIOD_MICROS);
            } else {
                Files.writeString(group.resolve("cpu.cfs_period_us"), Long.toString(PERIOD_MICROS));
                Files.writeString(group.resolve("cpu.cfs_quota_us"), Long.toString(quota));
            }
        } catch (IOException e) {
            throw RunFailure.of(
                    "Cannot make a control group for --cpu-limit; is it above the limit of bench's own? "
                            + e.getMessage(),
                    e);
        }
        return List.of("sh", "-c", "echo $$ >\"$0/cgroup.procs\" && exec \"$@\"", group.toString());
    }
}
