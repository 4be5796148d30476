package bench.core.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.core.UsageError;
import bench.core.ledger.Script;
import bench.core.ledger.Step;
import bench.core.result.Verdict;
import bench.core.result.WorkerFigures;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectiveTest {
    private static final Step STEP =
            Script.measuring(1).steady(0, 100, i -> 400).finish();

    @ParameterizedTest
    @CsvSource({
        "sent-read.p99<1ms,true",
        "sent-read.p99.9<400us,false",
        "sent-read.p999<=0.4ms,true",
        "commit-read.mean < 0.2ms,false",
        "rate>0.9k,true",
        "rate>1k,false"
    })
    void objectiveIsMetOrMissed(String text, boolean met) {
        assertThat(Objective.parse(text)
                        .judge(STEP.spans(), 999, 0, Verdict.of(List.of()))
                        .met())
                .isEqualTo(met);
    }

    @ParameterizedTest
    @CsvSource({
        "sent-read.p99<1ms,a,true",
        "sent-read.p99<1ms,b,false",
        "sent-read.p99<2ms,b,true",
        "sent-ack.p99<1ms,b,true"
    })
    void figureBetweenTwoNodesMustHoldWithTheErrorOfTheirClocks(String text, String node, boolean met) {
        Objective objective = Objective.parse(text);

        assertThat(objective
                        .allowingForClocks(
                                objective.judge(STEP.spans(), 999, 0, Verdict.of(List.of())),
                                List.of(
                                        new WorkerFigures("load-1", "a", 0, 0, 0, 0, 0, 0, 0, 0, 0.5, 0),
                                        new WorkerFigures("reader-1", node, 0, 0, 0, 0, 0, 0, 0, 0, 0.5, 0)))
                        .met())
                .isEqualTo(met);
    }

    @Test
    void unreadMessagesMeetNothing() {
        assertThat(Objective.parse("sent-read.p99<1s")
                        .judge(STEP.spans(), 999, 1, Verdict.of(List.of()))
                        .met())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "due-read.p99<1s,rate,sync",
        "commit-read.p99<1s,bootstrap-server,a:1",
        "sent-ack.p50<1s,producer-property,acks=0",
        "due-read.p99<50,seed,1",
        "due-reed.p99<1s,seed,1",
        "due-read.p95<1s,seed,1"
    })
    void objectiveThatCannotBeJudgedIsRefusedUpFront(String text, String option, String value) {
        assertThatThrownBy(() -> ScenarioRules.resolve(
                        Scenario.of(Subcommand.RUN, Map.of("expect", List.of(text), option, List.of(value)))))
                .isInstanceOf(UsageError.class)
                .hasMessageStartingWith("--expect must")
                .hasMessageEndingWith(text);
    }
}
