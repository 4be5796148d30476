package bench.runner.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.core.value.Recording;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordedRowsTest {
    private static final long START_MILLIS = 1_000_000;

    /** Ten seconds of a record every 10 ms, each seen at the end of its tenth of a second. */
    private static Recording recorded(boolean byTimestamp, boolean behind, IntToLongFunction misdatedMillis) {
        RecordedRows rows = new RecordedRows(
                new TopicRecorder.Request("orders", Duration.ofSeconds(10), false, byTimestamp, Path.of("file")));
        for (int index = 0; index < 1000; index++) {
            long millis = START_MILLIS + 10L * index;
            var record = new ConsumerRecord<>(
                    "orders",
                    0,
                    index,
                    millis + misdatedMillis.applyAsLong(index),
                    TimestampType.CREATE_TIME,
                    1,
                    1,
                    new byte[1],
                    new byte[1],
                    new RecordHeaders(),
                    Optional.empty());
            rows.add(List.of(record), (millis / 100 * 100 + 90) * 1000);
        }
        return rows.finish(1, START_MILLIS * 1000, (START_MILLIS + 10_000) * 1000, behind);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 3000, -3000})
    void clockThatIsOffChangesNeitherTheLengthNorThePattern(long aheadMillis) {
        Recording recording = recorded(true, false, index -> aheadMillis);

        assertThat(recording.perSecond()).isEqualTo(100);
        assertThat(recording.rows().subList(0, 3))
                .extracting(Recording.Row::micros)
                .containsExactly(0L, 10_000L, 20_000L);
    }

    @Test
    void oneOldRecordAddsNoSilence() {
        assertThat(recorded(true, false, index -> index == 5 ? -4000 : 0).micros())
                .isEqualTo(10_000_000);
    }

    @Test
    void producerWhoseClockIsBehindTheOthersMakesNoBurst() {
        Recording recording = recorded(true, false, index -> index % 2 == 0 ? -3000 : 0);

        assertThat(recording.rows())
                .hasSize(1000)
                .filteredOn(row -> row.micros() < 100_000)
                .hasSizeLessThan(20);
    }

    @ParameterizedTest
    @CsvSource({
        "false, true, 0, could not read orders as fast as it was written",
        "true, true, -6000, could not read orders as fast as it was written",
        "true, false, -6000, Give --time arrival"
    })
    void readerThatWasBehindIsToldFromTimestampsThatAreOff(
            boolean byTimestamp, boolean behind, long misdatedMillis, String message) {
        assertThatThrownBy(() -> recorded(byTimestamp, behind, index -> misdatedMillis))
                .hasMessageContaining(message);
    }
}
