package bench.producers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import bench.api.internal.Payloads;
import bench.core.ledger.distributed.Numbering;
import bench.core.result.Phase;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InTurnRecordsTest {
    @ParameterizedTest
    @CsvSource({"2,3", "3,3", "4,6", "12,6"})
    void workersWhoseCountsDifferStillFillThePartitionsInTurnWithNumbersOfTheirOwn(int workers, int partitions) {
        Numbering numbering = new Numbering(workers, partitions);
        Map<Long, Integer> bySlot = new TreeMap<>();
        for (int worker = 0; worker < workers; worker++) {
            Records records = new InTurnRecords(
                    Records.of(new Payloads("00000000", 200, List.of(), 0, worker)), numbering, worker);
            records.begin(Phase.MEASURE);
            for (int nth = 0; nth < 60; nth++) {
                long seq = worker % 2L + nth;
                var record = records.message("t", partitions, seq);
                records.stamp(record.value(), 1, 1);
                bySlot.put(new WorkerSlots(worker, workers, partitions).slot(nth), record.partition());
                assertThat(record.value()).asString(UTF_8).contains("\"seq\":" + numbering.inTurn(worker, seq) + ",");
            }
        }

        assertThat(bySlot)
                .hasSize(60 * workers)
                .allSatisfy((slot, partition) -> assertThat(slot % partitions).isEqualTo((long) partition));
    }

    @ParameterizedTest
    @CsvSource({"2,2", "4,4", "12,8"})
    void everyNumberHasOneSenderAndEveryWorkerSendsEveryPayload(int workers, int payloads) {
        Numbering numbering = new Numbering(workers, 1);
        Set<Long> numbers = new HashSet<>();
        for (int worker = 0; worker < workers; worker++) {
            int[] byPayload = new int[payloads];
            for (long seq = 0; seq < 1000L * payloads; seq++) {
                long number = numbering.inTurn(worker, seq);
                assertThat(List.of((long) numbering.senderOf(number), numbering.seqOf(number)))
                        .containsExactly((long) worker, seq);
                numbers.add(number);
                byPayload[(int) (number % payloads)]++;
            }
            assertThat(IntStream.of(byPayload)).allMatch(count -> Math.abs(count - 1000) < 150);
        }

        assertThat(numbers).hasSize(1000 * payloads * workers).allMatch(number -> number < numbers.size());
    }
}
