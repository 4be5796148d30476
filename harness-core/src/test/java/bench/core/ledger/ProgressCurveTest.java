package bench.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import bench.api.internal.Counting;
import bench.core.result.Counts;
import bench.core.result.Finding;
import bench.core.verdict.ThroughputDiagnosis;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ProgressCurveTest {
    @Test
    void rateLeavesOutStartUpAndWarmUp() {
        ProgressCurve curve = new ProgressCurve(new Counting(200_000, 2), 100_000, true);
        for (long seq = 0; seq < 200_000; seq++) {
            assertThat(curve.done()).isFalse();
            curve.add(
                    (int) (seq % 2),
                    1,
                    seq / 2,
                    9_000_000 + (seq < 100_000 ? seq * 100 : 9_999_900 + (seq - 99_999) * 20));
        }
        assertThat(curve.done()).isTrue();
        assertThat(curve.measured().rate()).isEqualTo(50_000);
        assertThat(curve.counts())
                .isEqualTo(new Counts(100_000, 100_000, 0, 100_000, 0, 0, 0, 0, List.of(50_000L, 50_000L)));
        assertThat(ThroughputDiagnosis.of(curve, Map.of(), curve.counts(), 5, 5L))
                .isEmpty();
        assertThat(ThroughputDiagnosis.of(curve, Map.of(), curve.counts(), 5, 4L))
                .extracting(Finding::code)
                .containsExactly("failed");
    }

    @Test
    void countsThatDisagreeWithOffsetsAreMissingOrDuplicate() {
        ProgressCurve curve = new ProgressCurve(new Counting(20, 2), 0, true);
        curve.add(0, 9, 9, 1);
        curve.add(1, 12, 9, 2);
        assertThat(curve.counts()).extracting("read", "missing", "duplicate").containsExactly(19L, 1L, 2L);
    }

    /** 4,000 messages, a millisecond apart but for a wait of 3 s before one of them. */
    private static ProgressCurve waitingBefore(long held) {
        ProgressCurve curve = new ProgressCurve(new Counting(4000, 1), 0, true);
        LongStream.range(0, 4000)
                .forEach(offset -> curve.add(0, 1, offset, offset * 1000 + (offset >= held ? 3_000_000 : 0)));
        return curve;
    }

    @Test
    void waitForTheLastRecordIsNotTimed() {
        assertThat(waitingBefore(3999).measured().rate()).isEqualTo(1000);
    }

    @Test
    void stallInTheSecondHalfIsUnsettled() {
        assertThat(ThroughputDiagnosis.unsettled(waitingBefore(3000), Map.of())
                        .orElseThrow()
                        .message())
                .contains("fell from 1,000/s");
    }

    @Test
    void evenRateIsUnsettledWhileAJitHasAQueue() {
        assertThat(ThroughputDiagnosis.unsettled(waitingBefore(4000), Map.of("engine", 0.2)))
                .isEmpty();
        assertThat(ThroughputDiagnosis.unsettled(waitingBefore(4000), Map.of("engine", 0.9))
                        .orElseThrow()
                        .message())
                .contains("engine's JIT", "90%");
    }

    @Test
    void rateThatIsStillRisingIsUnsettled() {
        ProgressCurve curve = new ProgressCurve(new Counting(1000, 1), 0, true);
        LongStream.range(0, 1000)
                .forEach(offset -> curve.add(0, 1, offset, (long) (Math.sqrt((double) offset) * 100_000)));
        assertThat(ThroughputDiagnosis.of(curve, Map.of(), curve.counts(), 0, null))
                .extracting(Finding::code)
                .containsExactly("unsettled");
    }
}
