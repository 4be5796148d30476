package bench.core.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import bench.core.health.ObservationDiagnosis;
import bench.core.ledger.Observation;
import bench.core.ledger.Recorder;
import bench.core.result.Block;
import bench.core.result.Verdict;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchmakerTest {
    private final Observation observation = new Observation(1, 1000, false, 0, Recorder.NONE);
    private final Matchmaker matchmaker = new Matchmaker(observation, Duration.ofSeconds(1), 0);

    private void input(String key, long millis) {
        matchmaker.input(Optional.of(key), new Sighting(0, millis, true, millis * 1000, true));
    }

    private void output(String key, long millis, long arrivalMillis) {
        matchmaker.output(Optional.of(key), new Sighting(0, millis, false, arrivalMillis * 1000, true));
    }

    private String findings(boolean midStream) {
        return Verdict.of(ObservationDiagnosis.of(observation, matchmaker.finish(), midStream))
                .summary();
    }

    @Test
    void repeatedKeysPairInOrderWhicheverSideIsSeenFirst() {
        input("a", 10);
        input("a", 20);
        output("a", 110, 110);
        output("a", 220, 220);
        output("a", 330, 330);
        matchmaker.input(Optional.of("a"), new Sighting(0, 30, true, 340_000, true));
        matchmaker.finish();
        assertThat(observation.blocks()).containsExactly(new Block(3, 600, 100, 300));
    }

    @Test
    void outputIsNeverPairedWithALaterInput() {
        output("a", 5, 5);
        input("a", 50);
        output("a", 70, 70);
        assertThat(matchmaker.finish())
                .extracting("matched", "unmatchedOutputs", "outputsFromBeforeStart")
                .containsExactly(1L, 1L, 1L);
        assertThat(observation.spans().get("append-output").max()).isEqualTo(20);
    }

    @Test
    void unmatchedRecordsAreCountedAndForgotten() {
        for (int i = 0; i < 50_000; i++) {
            input("in" + i, i * 10L);
            output("out" + i, i * 10L, i * 10L);
            assertThat(matchmaker.held()).isLessThan(210);
        }
        matchmaker.expire(Long.MAX_VALUE / 2);
        assertThat(matchmaker.finish())
                .extracting("matched", "unmatchedInputs", "unmatchedOutputs", "waiting")
                .containsExactly(0L, 50_000L, 50_000L, 0L);
    }

    @ParameterizedTest
    @CsvSource({"true, 1, suspect (ambiguous-keys)", "false, 1, valid", "true, 500, valid"})
    void busyKeyThatWasJoinedHalfWayMayBeATurnOff(boolean midStream, int keys, String verdict) {
        for (int i = 0; i < 3000; i++) {
            input("k" + i % keys, i * 10L);
            output("k" + i % keys, i * 10L + 5, i * 10L + 5);
        }
        assertThat(findings(midStream)).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource({"100, suspect (ambiguous-keys)", "-1, valid"})
    void oneDroppedRecordPutsAKeyATurnOffToTheEnd(int dropped, String verdict) {
        for (int i = 0; i < 3100; i++) {
            input("k", i * 50L);
            if (i != dropped) {
                output("k", i * 50L + 10, i * 50L + 10);
            }
        }
        matchmaker.input(Optional.of("k"), new Sighting(0, 155_000, true, 155_000_000, false));
        assertThat(findings(false)).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource({"100, suspect (ambiguous-keys)", "-1, valid"})
    void oneKeyOfManyThatIsATurnOffIsNoticed(int dropped, String verdict) {
        for (int i = 0; i < 20_000; i++) {
            input("k" + i % 200, i * 4L);
            if (i != dropped) {
                output("k" + i % 200, i * 4L + 3, i * 4L + 3);
            }
        }
        assertThat(findings(false)).isEqualTo(verdict);
    }

    /** The job takes 60 ms for a key that comes every 50. After the doubled output, pairs read 10 ms. */
    @ParameterizedTest
    @CsvSource({"100, false, suspect (ambiguous-keys)", "100, true, suspect (ambiguous-keys)", "-1, true, valid"})
    void oneDoubledOutputPutsABusyKeyATurnOff(int doubled, boolean trafficEnds, String verdict) {
        input("k", 0);
        for (int i = 1; i <= 3100; i++) {
            input("k", i * 50L);
            output("k", i * 50L + 10, i * 50L + 10);
            if (i == doubled) {
                output("k", i * 50L + 11, i * 50L + 11);
            }
        }
        if (trafficEnds) {
            output("k", 155_060, 155_060);
            matchmaker.expire(155_500_000);
        }
        assertThat(findings(false)).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource({"1, valid", "500, suspect (clock)"})
    void byArrivalTheJobsClockIsIgnoredAndTheObserversLagIsNot(long lag, String verdict) {
        Observation byArrival = new Observation(1, 1000, true, 0, Recorder.NONE);
        Matchmaker pairs = new Matchmaker(byArrival, Duration.ofSeconds(1), 0);
        for (long at = 100; at < 30_100; at += 10) {
            pairs.input(Optional.of("k" + at), new Sighting(0, at, true, (at + lag) * 1000, true));
            pairs.output(Optional.of("k" + at), new Sighting(0, at - 20, false, (at + lag + 5) * 1000, true));
        }
        assertThat(Verdict.of(ObservationDiagnosis.of(byArrival, pairs.finish(), false))
                        .summary())
                .isEqualTo(verdict);
        assertThat(byArrival.matched()).isEqualTo(3000);
    }

    @Test
    void inputsThatAJobLeftLongBeforeTheEndAreUnmatched() {
        Matchmaker patient = new Matchmaker(observation, Duration.ofSeconds(30), 0);
        patient.input(Optional.of("left"), new Sighting(0, 0, true, 0, true));
        patient.input(Optional.of("cut off"), new Sighting(0, 9900, true, 9_900_000, true));
        assertThat(patient.finish()).extracting("unmatchedInputs", "waiting").containsExactly(1L, 1L);
    }

    @Test
    void copiedTimestampsGiveWayToArrivalTime() {
        input("a", 10);
        output("a", 10, 90);
        assertThat(findings(false)).contains("copied-timestamp");
        assertThat(observation.spans()).containsOnlyKeys("append-seen");
        assertThat(observation.blocks()).containsExactly(new Block(1, 80, 80, 80));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "key | Zoë Lee",
                "header:id | Zoë Lee",
                "firstName, last.name | Zoë Lee",
                "json:key | 7",
                "firstName,age |"
            })
    void keyComesFromKeyHeaderOrFields(String spec, String expected) {
        byte[] name = "Zoë Lee".getBytes(UTF_8);
        byte[] value = "{\"firstName\":\"Zo\\u00eb\",\"last\":{\"name\":\"Lee\"},\"key\":7}".getBytes(UTF_8);
        assertThat(new KeySpec("--input-key", spec)
                        .of(name, value, header -> Optional.of(name).filter(unused -> header.equals("id"))))
                .isEqualTo(new KeySpec("--output-key", "key")
                        .of(expected == null ? null : expected.getBytes(UTF_8), null, header -> Optional.empty()));
    }
}
