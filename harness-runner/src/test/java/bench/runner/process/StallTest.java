package bench.runner.process;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class StallTest {
    @Test
    void timeBeforeItIsFirstAskedIsNoStall() {
        Supervisor supervisor = new Supervisor(Clock.driven(new AtomicLong()), new Progress() {});
        Stall stall = new Stall(supervisor, Duration.ofSeconds(30));
        supervisor.within(Duration.ofSeconds(40), () -> false);

        assertThat(stall.stalled(0, true)).isFalse();
        assertThat(supervisor.within(Duration.ofSeconds(29), () -> stall.stalled(0, true)))
                .isFalse();
        assertThat(supervisor.within(Duration.ofSeconds(2), () -> stall.stalled(0, true)))
                .isTrue();
    }
}
