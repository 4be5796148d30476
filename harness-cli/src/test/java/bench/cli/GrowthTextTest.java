package bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.Explanation;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrowthTextTest {
    private static Explanation chain(double firstMillis, double secondMillis) {
        double slowest = Math.max(firstMillis, secondMillis);
        return new Explanation(
                "sent-seen",
                slowest,
                slowest,
                0,
                List.of(),
                List.of(new Explanation.Part("job", slowest, slowest)),
                List.of(),
                List.of(),
                firstMillis > secondMillis ? "in" : "between",
                Map.of("in", firstMillis, "between", secondMillis));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        40 |  1 | What grew: inside the job, from 20 to 40 ms.
        20 | 15 | the hop that reads between grew most, from 1.0 ms in main to 15 ms in branch. Another hop is slower
        20 | 50 | from 1.0 ms in main to 50 ms in branch. The slowest hop is the one that reads between.
        """)
    void hopThatGrewIsNamedAndOnlyTheSameHopsAreComparedInParts(double firstMillis, double secondMillis, String text) {
        assertThat(String.join(" ", GrowthText.of("main", chain(20, 1), "branch", chain(firstMillis, secondMillis))))
                .contains(text);
    }
}
