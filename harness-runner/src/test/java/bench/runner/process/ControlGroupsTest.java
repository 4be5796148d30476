package bench.runner.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tests with real processes see only the version of the machine that they run on. */
class ControlGroupsTest {
    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text);
    }

    @Test
    void secondVersionIsReadAndIsNotWrittenWithoutItsController() throws IOException {
        write("proc/self/cgroup", "0::/user.slice/run-1.scope\n");
        write("sys/fs/cgroup/user.slice/run-1.scope/cpu.max", "50000 100000\n");
        write(
                "sys/fs/cgroup/user.slice/run-1.scope/cpu.stat",
                "usage_usec 9\nnr_periods 20\nnr_throttled 5\nthrottled_usec 250000\n");
        ControlGroups groups = new ControlGroups(root);
        Path folder = groups.folderOf("self").orElseThrow();

        assertThat(ControlGroups.limitOf(folder)).contains(0.5);
        assertThat(ControlGroups.countsOf(folder)).contains(new ControlGroups.Counts(20, 5, 250_000));
        assertThat(groups.ownIfWritable()).isEmpty();
    }

    @Test
    void firstVersionIsReadFromInsideAContainer() throws IOException {
        write("proc/7/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/docker/abc/bench-1\n0::/\n");
        write("sys/fs/cgroup/cpu/bench-1/cpu.cfs_quota_us", "25000\n");
        write("sys/fs/cgroup/cpu/bench-1/cpu.cfs_period_us", "100000\n");
        write("sys/fs/cgroup/cpu/bench-1/cpu.stat", "nr_periods 20\nnr_throttled 5\nthrottled_time 250000000\n");
        Path folder = new ControlGroups(root).folderOf("7").orElseThrow();

        assertThat(ControlGroups.limitOf(folder)).contains(0.25);
        assertThat(ControlGroups.countsOf(folder)).contains(new ControlGroups.Counts(20, 5, 250_000));
        assertThat(ControlGroups.limitOf(folder.getParent())).isEmpty();
    }
}
