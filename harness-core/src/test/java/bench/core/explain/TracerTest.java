package bench.core.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import bench.core.result.Explanation;
import bench.core.result.Finding;
import bench.core.summary.Summary;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TracerTest {
    private final ScriptedJob job = new ScriptedJob();

    private static Arguments habit(String code, int burst, Consumer<ScriptedJob> plant) {
        return arguments(code, burst, plant);
    }

    static Stream<Arguments> habits() {
        return Stream.of(
                habit("producer-linger", 1, job -> job.linger = 100_000),
                habit("producer-linger", 1, job -> job.linger = 5000),
                habit("fetch-min-bytes", 1, job -> job.fetchWait = 100_000),
                habit("long-poll", 1, job -> job.emptyPoll = 200_000),
                habit("fetch-pause", 1, job -> job.pause = 50_000),
                habit("nagle", 1, job -> job.splitRequests = 40_000),
                habit("commit-per-record", 40, job -> job.commitsEach = true),
                habit("flush-per-record", 40, job -> job.flushesEach = true),
                habit("transaction-interval", 1, job -> job.transactionInterval = 1_000_000),
                habit("processing", 1, job -> job.work = seq -> 1600),
                habit("processing", 1, job -> {
                    job.apart = 997;
                    job.concurrentCall = 50_000;
                }),
                habit("backlog", 1, job -> job.work = seq -> 2300),
                habit("process-pause", 1, job -> job.work = seq -> seq % 1000 == 500 ? 300_000 : 20),
                habit("cpu-throttling", 1, job -> {
                    job.work = seq -> seq % 50 == 25 ? 50_000 : 20;
                    job.throttledPeriods = 80;
                }),
                habit("rebalance", 1, job -> {
                    job.work = seq -> seq % 1000 == 500 ? 300_000 : 20;
                    job.rebalancesWhenSlow = true;
                }),
                habit("framework-timer", 1, job -> {
                    job.pause = 200_000;
                    job.framework = "spark-microbatch";
                }));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("habits")
    void plantedCauseIsTheOnlyOneAndCostsWhatItAdds(String code, int burst, Consumer<ScriptedJob> plant) {
        ScriptedJob tuned = new ScriptedJob();
        tuned.burst = burst;
        job.burst = burst;
        plant.accept(job);
        Explanation explanation = job.explain();
        double truth = explanation.mean() - tuned.explain().mean();

        assertThat(explanation.causes()).extracting(Explanation.Cause::code).containsExactly(code);
        assertThat(explanation.causes().get(0).cost()).isCloseTo(truth, Offset.offset(Math.max(1, truth / 10)));
    }

    @Test
    void tunedJobIsToldSoWithItsFloor() {
        Explanation explanation = job.explain();

        assertThat(explanation.causes()).isEmpty();
        assertThat(explanation.conclusion())
                .isEqualTo("An input waits 0.65 ms. There is nothing to mend, and the broker alone takes 0.61 ms.");
    }

    @Test
    void remedyIsInTheClientsOwnSpellingAndItsPredictionHolds() {
        job.client = new WireEvent.Client("kafka-python", "3.0.13", 4, "x");
        job.linger = 100_000;
        ScriptedJob mended = new ScriptedJob();
        mended.linger = 5000;
        Explanation.Cause cause = job.explain().causes().get(0);

        assertThat(cause.setting()).isEqualTo("linger_ms");
        assertThat(cause.advice())
                .startsWith("Set linger.ms to 5 or less (kafka-python 3.0.13: linger_ms=5). Expect about ")
                .endsWith("14 times as many produce requests.");
        assertThat(cause.expected()).isCloseTo(mended.explain().mean(), Offset.offset(0.5));
        assertThat(cause.vary()).isNull();
    }

    @Test
    void jobThatPassesTimestampsOnIsGivenAsOneWithItsProducerAndItsLingerIsStillFound() {
        job.copiesTimestamps = true;
        job.linger = 100_000;
        Explanation explanation = job.explain();

        assertThat(explanation.parts())
                .extracting(Explanation.Part::part)
                .containsExactly("not-asking", "parked", "response", "job+producer", "broker", "reader");
        assertThat(explanation.notes()).singleElement().asString().contains("given as one");
        assertThat(explanation.causes()).extracting(Explanation.Cause::code).containsExactly("producer-linger");
    }

    @Test
    void lingerOfABundledFrameworkIsFoundWithOneOutputInEachRequest() {
        job.framework = "kstreams";
        job.copiesTimestamps = true;
        job.inputs = 50;
        job.apart = 200_003;
        job.linger = 100_000;

        assertThat(job.explain().causes())
                .extracting(Explanation.Cause::vary)
                .containsExactly("engine-property.producer.linger.ms=5");
    }

    @Test
    void transactionsThatAreShortAlreadyAreNotToBeShortened() {
        job.framework = "kstreams";
        job.transactionInterval = 20_000;
        Explanation.Cause cause = job.explain().causes().get(0);

        assertThat(cause.remedy()).isEqualTo("Do without transactions, or accept it.");
        assertThat(cause.vary()).isEqualTo("delivery=at-least-once");
    }

    @Test
    void slowWorkIsNotTakenForLingerWhereTimestampsArePassedOn() {
        job.copiesTimestamps = true;
        job.work = seq -> 1600;

        assertThat(job.explain().causes()).extracting(Explanation.Cause::code).containsExactly("processing");
    }

    @Test
    void withoutAcksTheOutputsAreFoundByCounting() {
        job.acks = 0;
        job.linger = 20_000;
        Explanation explanation = job.explain();

        assertThat(explanation.parts()).extracting(Explanation.Part::part).endsWith("job", "producer", "broker+reader");
        assertThat(explanation.causes()).extracting(Explanation.Cause::code).containsExactly("producer-linger");
    }

    @Test
    void countThatIsOffMakesOnePartOfAllThatFollowsTheFetchAndNoneOfItIsCalledWork() {
        job.acks = 0;
        job.earlierOutputs = 5;
        job.work = seq -> 1500;
        Explanation explanation = job.explain();

        assertThat(explanation.parts())
                .extracting(Explanation.Part::part)
                .endsWith("response", "job+producer+broker+reader");
        assertThat(explanation.causes()).isEmpty();
    }

    @Test
    void burstsOfAJobThatBurnsCpuMeanwhileAreItsWork() {
        job.pause = 50_000;
        job.cores = 0.95;

        assertThat(job.explain().causes()).extracting(Explanation.Cause::code).containsExactly("processing");
    }

    @Test
    void rarePauseIsNamedForTheTailBesideTheCauseOfTheMean() {
        job.inputs = 7000;
        job.linger = 100_000;
        job.work = seq -> seq == 3000 ? 200_000 : 20;
        Explanation explanation = job.explain();

        assertThat(explanation.causes())
                .extracting(Explanation.Cause::code)
                .containsExactly("producer-linger", "process-pause");
        assertThat(explanation.causes().get(1).tailCost())
                .isGreaterThan(explanation.causes().get(0).tailCost());
    }

    @Test
    void jobThatWentRoundTheRelayGetsNoExplanationAndIsInvalid() {
        job.relayed = false;
        Summary step = job.summary();

        assertThat(step.details).isEmpty();
        assertThat(step.findings)
                .singleElement()
                .matches(Finding::invalidates)
                .extracting(Finding::message)
                .asString()
                .contains("fetches of 0 of 4,000 inputs");
    }

    @Test
    void runFourTimesAsLongHoldsNoMore() {
        ScriptedJob longer = new ScriptedJob();
        job.inputs = 20_000;
        longer.inputs = 80_000;

        assertThat(longer.explain().mean()).isEqualTo(job.explain().mean());
        assertThat(longer.mostHeld).isCloseTo(job.mostHeld, Offset.offset(job.mostHeld / 50));
    }

    @Property(seed = "1", tries = 40)
    void partsAddUpAndNoTimeHasTwoCauses(
            @ForAll @LongRange(max = 50_000) long linger,
            @ForAll @LongRange(max = 30_000) long pause,
            @ForAll @LongRange(max = 2500) long work,
            @ForAll boolean commits,
            @ForAll boolean copies,
            @ForAll boolean transactions) {
        ScriptedJob any = new ScriptedJob();
        any.inputs = 1000;
        any.linger = linger;
        any.pause = pause;
        any.work = seq -> work;
        any.commitsEach = commits;
        any.copiesTimestamps = copies;
        any.transactionInterval = transactions ? 100_000 : 0;
        Explanation explanation = any.explain();

        assertThat(explanation.parts()).allMatch(part -> part.mean() >= 0);
        assertThat(explanation.parts().stream()
                        .mapToDouble(Explanation.Part::mean)
                        .sum())
                .isCloseTo(any.meanMillis(), Offset.offset(0.01));
        assertThat(explanation.parts().stream()
                        .mapToDouble(Explanation.Part::tail)
                        .sum())
                .isCloseTo(explanation.tail(), Offset.offset(0.01));
        assertThat(explanation.causes().stream()
                        .mapToDouble(Explanation.Cause::cost)
                        .sum())
                .isLessThanOrEqualTo(explanation.mean() - explanation.floor() + 0.01);
    }
}
