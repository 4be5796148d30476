package bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.Details;
import bench.core.result.Explanation;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.TopicFigures;
import bench.core.summary.Tally;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrowthTextTest {
    private static SpanStats taking(long millis) {
        Tally tally = new Tally();
        tally.record(Span.SENT_SEEN, millis * 1000);
        return tally.stats().get("sent-seen");
    }

    private static Details chain(long firstMillis, long secondMillis) {
        double slowest = (double) Math.max(firstMillis, secondMillis);
        return new Details(List.of(
                new TopicFigures("in", TopicFigures.INPUT, 1, "sent-seen", null, null),
                new TopicFigures("between", TopicFigures.VIA, 1, "sent-seen", null, taking(firstMillis)),
                new TopicFigures("out", TopicFigures.OUTPUT, 1, "sent-seen", null, taking(secondMillis)),
                new Explanation(
                        "sent-seen",
                        slowest,
                        slowest,
                        0,
                        List.of(),
                        List.of(new Explanation.Part("job", slowest, slowest)),
                        List.of(),
                        List.of(),
                        firstMillis > secondMillis ? "in" : "between")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        40 |  1 | What grew: inside the job, from 20 to 40 ms.
        20 | 15 | the hop that reads between grew most, from 1.0 ms in main to 15 ms in branch. Another hop is slower
        20 | 50 | from 1.0 ms in main to 50 ms in branch. The slowest hop is the one that reads between.
        """)
    void hopThatGrewIsNamedAndOnlyTheSameHopsAreComparedInParts(long firstMillis, long secondMillis, String text) {
        assertThat(String.join(" ", GrowthText.of("main", chain(20, 1), "branch", chain(firstMillis, secondMillis))))
                .contains(text);
    }
}
