package bench.runner.process;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.Cores;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineTest {
    @ParameterizedTest
    @CsvSource({"0.05,0.97", "0.99,0.99"})
    void podIsAsBusyAsItsNodeOrItsOwnQuota(double container, double busy) {
        long[] before = {1000, 0, 500, 9000, 40, 0, 10, 0};
        long[] now = {1700, 0, 720, 9020, 50, 0, 60, 0};

        assertThat(Machine.onNode(new Cores(container, 0.0), before, now)).isEqualTo(new Cores(busy, 0.0));
    }
}
