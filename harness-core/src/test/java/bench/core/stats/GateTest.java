package bench.core.stats;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.core.result.Answers;
import bench.core.result.Details;
import bench.core.result.FaultFigures;
import bench.core.result.Finding;
import bench.core.result.Latencies;
import bench.core.result.LatencyResult;
import bench.core.result.Point;
import bench.core.result.Result;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest {
    private static SavedFork fork(String name, double p50, long samples, Answers answers, Finding... findings) {
        return new SavedFork(
                "id",
                Path.of(name),
                name,
                Result.LATENCY,
                "",
                Point.NONE,
                Map.of(),
                Map.of(),
                Verdict.of(List.of(findings)),
                1000.0,
                Map.of("commit-read", Figures.of(samples, Map.of(Statistic.P50, p50, Statistic.P999, p50))),
                answers,
                null);
    }

    /** With ties, a side's figures take only that many values. */
    private static List<SavedFork> side(int rows, int forks, int values, IntToDoubleFunction p50OfRow) {
        return IntStream.range(0, rows * forks)
                .mapToObj(i ->
                        fork("f" + i % rows, p50OfRow.applyAsDouble(i % rows) + i / rows % values / 1000.0, 9999, null))
                .toList();
    }

    private static Comparison compare(List<SavedFork> before, List<SavedFork> after, Statistic metric) {
        return Comparison.of(
                new Inputs(List.of(new Inputs.Side("before", before), new Inputs.Side("after", after)), List.of()),
                null,
                List.of(metric));
    }

    private static Gate.Ruling rule(List<SavedFork> before, List<SavedFork> after) {
        return Gate.rule(List.of(Gate.parse("p50>10%")), compare(before, after, Statistic.P50));
    }

    @ParameterizedTest
    @CsvSource({"1,12", "1,2", "1,1", "2,12", "3,2", "8,12", "8,1"})
    void gateEitherStopsAHugeRegressionOrSaysThatItCouldNotHave(int rows, int values) {
        int needed = RankTest.forksNeeded(rows);
        for (int before = 1; before <= 12; before++) {
            for (int after = 1; after <= 12; after++) {
                List<SavedFork> baseline = side(rows, before, values, row -> 0.29);
                Gate.Ruling worse = rule(baseline, side(rows, after, values, row -> row == 0 ? 213 : 0.29));
                Gate.Ruling same = rule(baseline, side(rows, after, values, row -> 0.29));
                String sizes = before + " against " + after;

                if (worse.regressions().isEmpty()) {
                    assertThat(Math.min(before, after)).as(sizes).isLessThan(needed);
                    assertThat(worse.doubts())
                            .as(sizes)
                            .containsExactly("too few forks to tell: " + needed + " are needed on each side");
                }
                assertThat(same.doubts()).as(sizes).isEqualTo(worse.doubts());
                assertThat(same.regressions()).as(sizes).isEmpty();
            }
        }
    }

    @Test
    void manualGivesTheForksThatTheMessagesGive() throws IOException {
        List<MatchResult> rows = Pattern.compile("(?m)^\\| (\\d+)(?: to (\\d+))? \\| (\\d+) \\|$")
                .matcher(Files.readString(Path.of("../docs/compare.md")))
                .results()
                .toList();

        assertThat(rows).hasSizeGreaterThan(2).allSatisfy(row -> {
            int last = Integer.parseInt(requireNonNullElse(row.group(2), row.group(1)));
            assertThat(List.of(
                            RankTest.forksNeeded(Integer.parseInt(row.group(1))),
                            RankTest.forksNeeded(last),
                            RankTest.forksNeeded(last + 1) - 1))
                    .containsOnly(Integer.valueOf(row.group(3)));
        });
    }

    private static List<SavedFork> observed(int forks, double p50, long answered, long unanswered) {
        return IntStream.range(0, forks)
                .mapToObj(i -> fork("job", p50 + i / 1000.0, answered, new Answers(answered, unanswered)))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"4, 5400, 4600, 54%", "1, 5400, 4600, 54%", "4, 9990, 10, 99.9%"})
    void jobThatAnswersFewerInputsIsARegressionAndNeverBetter(int forks, long answered, long unanswered, String share) {
        List<SavedFork> before = observed(forks, 40, 10_000, 0);
        List<SavedFork> after = observed(forks, 10, answered, unanswered);
        Comparison comparison = compare(before, after, Statistic.P50);

        assertThat(rule(before, after).regressions())
                .containsExactly("after: job answered " + share + " of its inputs, and before: job 100%");
        assertThat(comparison.rows().get(1).ranked()).isFalse();
        assertThat(comparison.rows())
                .extracting(row -> comparison.ranks(row.group()))
                .containsExactly(true, false);
        assertThat(compare(after, before, Statistic.P50).rows())
                .extracting(row -> row.answersFewer())
                .containsOnly(false);
    }

    @Test
    void filterWhoseShareVariesByChanceIsNoRegression() {
        assertThat(rule(observed(4, 10, 5000, 5000), observed(4, 10, 4970, 5030)))
                .isEqualTo(new Gate.Ruling(List.of(), List.of()));
    }

    @Test
    void forkThatLostMessagesIsNotQuietlyLeftOut() {
        List<SavedFork> after = new ArrayList<>(side(1, 4, 4, row -> 1));
        after.add(fork("f0", 1, 9999, null, Finding.Kind.MISSING.saying("")));

        assertThat(rule(side(1, 4, 4, row -> 1), after).doubts())
                .containsExactly("f0 lost or garbled messages, and is not in the figures");
    }

    @ParameterizedTest
    @CsvSource({"P50, valid", "P999, suspect (few-samples)"})
    void tooFewSamplesForTheTailMarkOnlyATestOfTheTail(Statistic metric, String verdict) {
        Comparison comparison =
                compare(List.of(fork("a", 1, 1000, null, Finding.Kind.FEW_SAMPLES.saying(""))), List.of(), metric);

        assertThat(comparison
                        .verdictOf(comparison.rows().get(0).group())
                        .orElseThrow()
                        .summary())
                .isEqualTo(verdict);
    }

    @Test
    void limitThatNothingCouldPassIsRefused() {
        assertThatThrownBy(() -> Gate.parse("rate>100%")).hasMessageContaining("cannot fall by more");
    }

    private static SavedFork throughAFault(long duplicates, Finding... findings) {
        SavedFork plain = fork("f", 1, 9999, null, findings);
        Details details = new Details(
                null,
                null,
                null,
                null,
                null,
                List.of(),
                List.of(),
                List.of(),
                List.of(new FaultFigures("kill-engine", 1, 2, 3, 4.0, 5, 0, duplicates)),
                null,
                null,
                List.of());
        return new SavedFork(
                "id",
                plain.file(),
                "f",
                Result.LATENCY,
                "",
                Point.NONE,
                Map.of("fault", List.of("kill-engine:0s@1s")),
                Map.of(),
                plain.verdict(),
                1000.0,
                plain.spans(),
                null,
                new LatencyResult(null, plain.verdict(), List.of(), null, Latencies.NONE, details));
    }

    private static Gate.Ruling ruleOnDuplicates(SavedFork... after) {
        return Gate.rule(
                List.of(Gate.parse("duplicates>100")),
                compare(Collections.nCopies(4, throughAFault(0)), List.of(after), Statistic.DUPLICATES));
    }

    @Test
    void forkThatAloneHasDuplicatesOrDidNotComeThroughItsFaultStopsTheGate() {
        SavedFork clean = throughAFault(0);

        assertThat(ruleOnDuplicates(clean, clean, clean, throughAFault(100)))
                .isEqualTo(new Gate.Ruling(List.of(), List.of()));
        assertThat(ruleOnDuplicates(clean, clean, clean, throughAFault(101)).doubts())
                .singleElement()
                .asString()
                .contains("have duplicates, and its baseline has none");
        assertThat(ruleOnDuplicates(clean, clean, clean, clean, throughAFault(0, Finding.Kind.HUNG.saying("It hung.")))
                        .doubts())
                .singleElement()
                .asString()
                .contains("did not come through its faults");
    }
}
