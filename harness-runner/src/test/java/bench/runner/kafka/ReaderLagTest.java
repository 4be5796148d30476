package bench.runner.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.Finding;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

/** Ten seconds, with a poll every 10 ms. */
class ReaderLagTest {
    private final ReaderLag.Meter meter = new ReaderLag.Meter();

    private Optional<String> play(IntPredicate wereLeft, IntPredicate gaveRecords) {
        meter.begin(0);
        for (int poll = 0; poll < 1000; poll++) {
            meter.polled((poll + 1) * 10_000L, wereLeft.test(poll), gaveRecords.test(poll));
        }
        return meter.until(10_000_000).finding("it", "Act.").map(Finding::message);
    }

    @Test
    void burstsThatAreSoonReadAreNoFinding() {
        assertThat(play(poll -> poll % 100 < 30, poll -> true)).isEmpty();
        assertThat(meter.until(10_000_000)).isEqualTo(new ReaderLag(0.3, 300_000, false));
    }

    @Test
    void readerThatIsHardlyEverAtTheEndIsBehind() {
        assertThat(play(poll -> poll % 10 > 0, poll -> true).orElseThrow()).contains("90% of the time");
    }

    @Test
    void oneLongQueueIsAFindingOfItsOwnStepAlone() {
        assertThat(play(poll -> poll >= 800, poll -> true).orElseThrow()).contains("2.0 s on end");
        assertThat(play(poll -> false, poll -> true)).isEmpty();
    }

    @Test
    void waitForABrokerThatIsDownIsNoQueueOfTheReader() {
        assertThat(play(poll -> poll >= 500, poll -> poll < 500)).isEmpty();
    }
}
