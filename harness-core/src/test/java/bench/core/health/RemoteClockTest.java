package bench.core.health;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.ledger.Script;
import bench.core.result.Result;
import bench.core.result.SpanStats;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemoteClockTest {
    @Test
    void quickestPingsBoundTheOffsetAndAStepIsFollowed() {
        RemoteClock clock = new RemoteClock();
        clock.observe(0, 5_000_900, 1000);
        clock.observe(2000, 5_002_040, 2100);
        assertThat(clock.offset()).isEqualTo(new RemoteClock.Offset(4_999_990, 50));
        clock.observe(3000, 3030, 3100);
        assertThat(clock.offset()).isEqualTo(new RemoteClock.Offset(0, 70));
    }

    @ParameterizedTest
    @CsvSource({"0.05, 0", "0.2, 1"})
    void errorThatRivalsTheLatencyIsAFinding(double errorMillis, int findings) {
        Map<String, SpanStats> spans =
                Script.measuring(1).steady(0, 10, i -> 550).finish().spans();
        assertThat(Diagnosis.remoteClocks(
                        List.of(new Result.RemoteClockOffset("executor-1", 5000, errorMillis)), spans))
                .hasSize(findings);
    }
}
