package bench.core.stats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import bench.core.gate.Fitness;
import bench.core.result.Answers;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputComparisonTest {
    private static final String SOUND = "{'id':'o-ID','total':12.50,'tier':'gold','at':NOW,'host':'HOST'}";

    private final OutputComparison comparison = new OutputComparison();
    private int round;

    /** Every round has other numbers, times and hosts. An output that begins with a bang is a dead letter. */
    private Map<Integer, List<OutputFields>> sample(String... outputs) {
        round++;
        return Map.of(
                1,
                IntStream.range(0, outputs.length)
                        .mapToObj(index -> {
                            String id = Long.toString(1_000_000_000_000_000L * round + index);
                            String text = outputs[index]
                                    .replace("ID", id)
                                    .replace("NOW", round + "00" + index)
                                    .replace("HOST", "h" + round)
                                    .replace('\'', '"');
                            return OutputFields.of(text.getBytes(UTF_8), Map.of("(key)", id), id, text.startsWith("!"));
                        })
                        .toList());
    }

    private OutputComparison.Difference afterTwoRounds(String... outputs) {
        comparison.learn(sample(SOUND, SOUND));
        comparison.learn(sample(SOUND, SOUND));
        return compare(outputs);
    }

    private OutputComparison.Difference compare(String... outputs) {
        return comparison.compare(sample(outputs)).orElseThrow();
    }

    @Test
    void timesHostsAndNumbersOfInputsAreNoDifference() {
        OutputComparison.Difference difference = afterTwoRounds(SOUND.replace("12.50", "12.5"));

        assertThat(difference.fields()).isEmpty();
    }

    @Test
    void oneRoundDoesNotTakeWhatIsConstantInAProcessForAConstant() {
        comparison.learn(sample(SOUND, SOUND));

        assertThat(compare(SOUND).fields()).isEmpty();
        assertThat(compare("{'error':'no'}").whyUnanswered()).isPresent();
    }

    @Test
    void changedFieldsAreNamedAndStillAnAnswer() {
        OutputComparison.Difference difference =
                afterTwoRounds("{'id':'o-ID','total':13,'at':NOW,'host':'HOST','tags':['a','b']}");

        assertThat(difference.describe()).isEqualTo("lack tier; they differ in total; they add tags[]");
        assertThat(difference.whyUnanswered()).isEmpty();
    }

    @Test
    void renamedFieldsAreNotLost() {
        assertThat(afterTwoRounds("{'order':{'id':'o-ID','total':12.5,'tier':'gold'},'at':NOW}")
                        .whyUnanswered())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id':'o-ID','error':'no table'}",
                "",
                "failed",
                "{'id':'o-ID','total':0,'tier':'','at':null,'host':'HOST'}"
            })
    void errorRecordForSomeInputsIsNoAnswer(String error) {
        assertThat(afterTwoRounds(SOUND, SOUND, SOUND, error).whyUnanswered())
                .hasValue("lost most of what the baseline's outputs hold, in 1 of 4 that were compared");
    }

    @Test
    void payloadThatOnlyTheArmAlwaysGivesUpIsNoAnswer() {
        assertThat(afterTwoRounds("!", "!").whyUnanswered()).get().asString().contains("dead-letter");
        assertThat(afterTwoRounds("!", SOUND).whyUnanswered()).isEmpty();
    }

    @Test
    void textIsComparedByItsWords() {
        comparison.learn(sample("ID;gold;1250;NOW"));
        comparison.learn(sample("ID;gold;1250;NOW"));

        assertThat(compare("ID;gold;1300;NOW").whyUnanswered()).isEmpty();
        assertThat(compare("ERROR").whyUnanswered()).isPresent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'error':'no table'}", "!"})
    void oddFailureOfTheBaselineExcusesAnOddOneAndNoMore(String failure) {
        comparison.learn(sample(SOUND, SOUND, SOUND, SOUND, SOUND, SOUND, SOUND, failure));

        assertThat(afterTwoRounds(SOUND, SOUND, SOUND, failure).whyUnanswered()).isEmpty();
        assertThat(compare(failure, failure, failure, failure).whyUnanswered()).isPresent();
    }

    @ParameterizedTest
    @CsvSource({"1000, 1000, SOUND", "950, 1000, SOUND", "700, 1000, DOUBTFUL", "0, 1000, BROKEN", "1, 4, SOUND"})
    void buildThatWritesAViaForFewerInputsHasNotAnswered(long own, long baseline, Fitness.State state) {
        assertThat(OutputComparison.ofVias(
                                Map.of("audit", new Answers(own, 1000 - own)),
                                Map.of("audit", new Answers(baseline, 1000 - baseline)))
                        .orElse(Fitness.SOUND)
                        .state())
                .isEqualTo(state);
    }
}
