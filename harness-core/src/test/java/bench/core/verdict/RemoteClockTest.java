package bench.core.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.ledger.Script;
import bench.core.result.Details;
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

    @Test
    void boundHoldsForAClockThatDrifts() {
        RemoteClock clock = new RemoteClock();
        for (long at = 0; at < 20_000_000; at += 100_000) {
            long ahead = 5000 + at / 20_000;
            clock.observe(at, at + 200 + ahead, at + 400);
            assertThat(Math.abs(clock.offset().micros() - ahead))
                    .isLessThanOrEqualTo(clock.offset().errorMicros());
        }
    }

    @ParameterizedTest
    @CsvSource({"0.05, 0", "0.2, 1"})
    void errorThatRivalsTheLatencyIsAFinding(double errorMillis, int findings) {
        Map<String, SpanStats> spans =
                Script.measuring(1).steady(0, 10, i -> 550).finish().spans();
        assertThat(Diagnosis.remoteClocks(
                        List.of(new Details.RemoteClockOffset("executor-1", 5000, errorMillis)), spans))
                .hasSize(findings);
    }
}
