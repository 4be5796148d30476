package bench.runner.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostTest {
    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text + "\n");
    }

    @ParameterizedTest
    @CsvSource({
        "fpu hypervisor, a/b/cpu.max, max 100000, true",
        "fpu vme, a/b/cpu.max, max 100000, false",
        "fpu hypervisor, a/cpu.max, 200000 100000, false",
        "fpu hypervisor, cpu.max, 50000 100000, false",
        "fpu hypervisor, cpu/a/b/cpu.cfs_quota_us, -1, true",
        "fpu hypervisor, cpu/a/cpu.cfs_quota_us, 150000, false"
    })
    void onlyAVirtualMachineWithNoQuotaGainsFromSpinning(String flags, String file, String quota, boolean gains)
            throws IOException {
        write("proc/cpuinfo", "flags\t\t: " + flags);
        write("proc/self/cgroup", "0::/a/b");
        write("sys/fs/cgroup/" + file, quota);
        assertThat(new Host(root).gainsFromSpinning()).isEqualTo(gains);
    }

    @Test
    void coresAreThoseThatAreAllowedAndThere() throws IOException {
        write("proc/self/status", "Cpus_allowed:\tf3\nCpus_allowed_list:\t0-1,4-7");
        for (int cpu = 0; cpu < 6; cpu++) {
            write("sys/devices/system/cpu/cpu" + cpu + "/online", "1");
        }
        assertThat(new Host(root).cpus()).containsExactly(0, 1, 4, 5);
    }

    @Test
    void anotherSystemHasNothingToKeepAwake() {
        assertThat(new Host(root).gainsFromSpinning()).isFalse();
    }
}
