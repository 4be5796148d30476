package bench.core.ledger.distributed;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.Span;
import bench.core.result.WorkerFigures;
import bench.core.value.Rate;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputShareTest {
    private static final List<String> NODES = List.of("a", "b", "a", "c", "b");

    @ParameterizedTest
    @CsvSource({"25000,200,true", "25001,200,false", "1000,12500,true", "1000,12600,false"})
    void eachClockReadsAllOutputsWhileThatCostsTheBrokersLittle(long perSecond, int bytes, boolean oneClock) {
        List<OutputShare> shares = OutputShare.of(NODES, Rate.of(perSecond), bytes);

        assertThat(shares.get(4))
                .isEqualTo(new OutputShare(oneClock ? List.of(1, 4) : List.of(0, 1, 2, 3, 4), oneClock));
        for (OutputShare share : shares) {
            assertThat(IntStream.range(0, 7)
                            .mapToLong(partition -> share.team().stream()
                                    .filter(worker -> share.reads(worker, partition))
                                    .count()))
                    .containsOnly(1L);
        }
    }

    @Test
    void workersOfOneMachineHaveOneClockAtAnyRate() {
        assertThat(OutputShare.of(List.of("a", "a"), Rate.of(10_000_000), 1000))
                .containsOnly(new OutputShare(List.of(0, 1), true));
    }

    @Test
    void skewCountsOnlyWhereAnOutputIsTimedOnAnotherClock() {
        Function<Boolean, List<WorkerFigures>> workers = oneClock -> List.of(
                new WorkerFigures("load-1", "a", 0, 0, 0, 0, 0, 0, 0, 0, 0.2, 0, oneClock),
                new WorkerFigures("load-2", "b", 0, 0, 0, 0, 0, 0, 0, 50, 0.5, 0, oneClock));

        assertThat(WorkerFigures.clockError(workers.apply(true), Span.DUE_SEEN)).isZero();
        assertThat(WorkerFigures.clockError(workers.apply(false), Span.DUE_SEEN))
                .isEqualTo(1.0);
        assertThat(WorkerFigures.clockError(workers.apply(false), Span.APPEND_OUTPUT))
                .isZero();
    }
}
