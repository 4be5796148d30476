package bench.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import bench.api.Answer;
import bench.core.result.Details;
import bench.core.result.Phase;
import bench.core.summary.Measurement;
import bench.core.workload.CountWorkload;
import bench.core.workload.JoinWorkload;
import bench.core.workload.Stateful;
import bench.core.workload.WindowWorkload;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The outputs of stateful jobs, right and wrong, played into a ledger. Times are milliseconds. */
class OutputCheckTest {
    private static final WindowWorkload WINDOW = new WindowWorkload(Duration.ofSeconds(1), false);

    private Stateful workload = new CountWorkload(false);
    private Ledger ledger;

    private void begin(Stateful job) {
        workload = job;
        ledger = new Ledger(Script.setup(1, 1000, false, false, true, job), Recorder.NONE);
        ledger.beginStep(Phase.MEASURE, 0);
    }

    private void send(long key, long atMillis) {
        long seq = ledger.sends();
        long micros = atMillis * 1000;
        ledger.sent(seq, 0, micros, micros, workload.expected(seq, key, atMillis));
        ledger.acked(seq, seq, Delivery.UNKNOWN, micros + 100);
        ledger.read(seq, 0, seq, Delivery.UNKNOWN, micros + 200);
        ledger.advance(micros + 200);
    }

    private void write(long seq, long key, long window, long value, long atMillis) {
        ledger.output(
                workload.read(new Answer("r", seq, key, window, value).json(), "r"), Delivery.UNKNOWN, atMillis * 1000);
        ledger.advance(atMillis * 1000);
    }

    private Measurement finish() {
        ledger.finish(true);
        return Script.measurement(ledger);
    }

    private void assertOutputs(long seen, long missing, long wrong, long duplicate) {
        assertThat(finish().details().find(Details.OutputCounts.class))
                .contains(new Details.OutputCounts(seen, 0, missing, wrong, duplicate));
    }

    @ParameterizedTest
    @CsvSource({
        "false, 1, 2, 3, 0",
        "false, 1, 1, 2, 2",
        "false, 1, 3, 2, 2",
        "false, 1, 2, 4, 1",
        "true, 1, 3, 4, 0",
        "true, 1, 2, 1, 1"
    })
    void countsMustRiseByOneUnlessEventsMayBeCountedAgain(
            boolean recounts, long first, long second, long third, long wrong) {
        begin(new CountWorkload(recounts));
        IntStream.range(0, 3).forEach(millis -> send(7, millis));
        write(2, 7, 0, first, 5);
        write(0, 7, 0, second, 6);
        write(1, 7, 0, third, 7);

        assertOutputs(3, 0, wrong, 0);
    }

    @Test
    void countUnderAnotherKeyIsWrong() {
        begin(new CountWorkload(false));
        send(7, 0);
        write(0, 8, 0, 1, 5);

        assertOutputs(1, 0, 1, 0);
    }

    @Test
    void replayThatMakesUpForALowCountIsRight() {
        begin(new CountWorkload(true));
        send(7, 0);
        send(7, 1);
        write(0, 7, 0, 1, 5);
        write(1, 7, 0, 1, 900);
        write(0, 7, 0, 2, 901);

        assertOutputs(2, 0, 0, 1);
    }

    private void sendAWindow(WindowWorkload job) {
        begin(job);
        send(1, 10);
        send(2, 20);
        send(1, 990);
    }

    @Test
    void eachOutputOfAWindowIsTimedFromTheWindowsLastEvent() {
        sendAWindow(WINDOW);
        assertThat(ledger.unfinished()).as("an open window is no backlog").isEqualTo(1);
        write(1, 2, 0, 1, 991);
        write(2, 1, 0, 2, 992);

        assertThat(ledger.outstanding().held()).isZero();
        Measurement step = finish();
        assertThat(step.spans().get("due-seen"))
                .extracting("count", "mean", "max")
                .containsExactly(2L, 1.5, 2.0);
        assertThat(step.spans().get("due-read").count()).isEqualTo(3);
        assertThat(step.details().find(Details.OutputCounts.class)).contains(new Details.OutputCounts(2, 0, 0, 0, 0));
    }

    @ParameterizedTest
    @CsvSource({
        "false, 1, 0, 1, 2, 0, 1, 0",
        "false, 1, 0, 3, 2, 0, 1, 0",
        "true, 1, 0, 3, 2, 0, 0, 0",
        "true, 1, 0, 1, 2, 0, 1, 0",
        "false, 3, 0, 2, 2, 1, 1, 0",
        "false, 1, 500, 2, 2, 1, 1, 0",
        "false, 1, 1000, 2, 2, 1, 1, 0",
        "false, 2, 0, 1, 1, 1, 1, 1",
        "true, 2, 0, 1, 1, 1, 0, 1"
    })
    void windowsOutputMustHaveItsKeyItsStartAndItsCount(
            boolean recounts, long key, long start, long count, long seen, long missing, long wrong, long duplicate) {
        sendAWindow(new WindowWorkload(Duration.ofSeconds(1), recounts));
        write(1, 2, 0, 1, 1100);
        write(2, key, start, count, 1100);

        assertOutputs(seen, missing, wrong, duplicate);
    }

    @Test
    void lastWindowIsCheckedAlthoughItEndsInTheCoolDown() {
        begin(WINDOW);
        send(1, 10);
        ledger.beginStep(Phase.COOLDOWN, 15_000);
        send(2, 20);
        write(0, 1, 0, 5, 1100);

        assertOutputs(0, 1, 1, 0);
    }

    @Test
    void windowThatNeverEndsOwesAnOutputForEachKey() {
        sendAWindow(WINDOW);

        assertOutputs(0, 2, 0, 0);
    }

    @Test
    void countThatIsWrittenBeforeItsWindowEndsIsCaught() {
        begin(WINDOW);
        send(1, 10);
        write(0, 1, 0, 1, 11);
        send(1, 20);
        write(1, 1, 0, 2, 1100);

        assertOutputs(2, 0, 1, 0);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void anyTrueAccountOfWindowsIsRightAndLeavesNothingHeld(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        begin(WINDOW);
        long outputs = 0;
        for (long start = 0; start < 20_000; start += 1000) {
            Map<Long, Long> counts = new HashMap<>();
            for (long at = start; at < start + 1000; at += random.nextInt(1, 50)) {
                long key = random.nextInt(20);
                counts.merge(key, 1L, Long::sum);
                send(key, at);
            }
            for (Map.Entry<Long, Long> count : counts.entrySet()) {
                write(ledger.sends() - 1, count.getKey(), start, count.getValue(), start + 1000);
            }
            outputs += counts.size();
            assertThat(ledger.outstanding().held() + ledger.unfinished()).isZero();
        }
        assertOutputs(outputs, 0, 0, 0);
    }

    @Test
    void pairIsTimedFromItsLaterEventAndMustNameTheEarlier() {
        begin(new JoinWorkload(1));
        send(0, 0);
        send(0, 90);
        write(1, 0, 0, 0, 92);
        assertThat(ledger.outstanding().held() + ledger.unfinished()).isZero();
        send(2, 100);
        send(2, 101);
        write(3, 2, 0, 0, 102);
        send(4, 110);
        send(4, 111);

        Measurement step = finish();
        assertThat(step.spans().get("due-seen").max()).isEqualTo(2.0);
        assertThat(step.details().find(Details.OutputCounts.class)).contains(new Details.OutputCounts(2, 0, 1, 1, 0));
    }
}
