package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import bench.cli.InProcess;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What needs no broker: the set-up file, and the figures for other tools' histories. */
class SetupAndHistoryIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        run --dry-run --job cat                | 0 | : rate, topic.
        run --dry-run --job cat --rate 5       | 0 | : topic.
        sweep --dry-run --job cat --vary rate=1,2 | 0 | : topic.
        versus --job cat --job cat --precision 0 | 2 | --precision must
        """)
    void commandTakesWhatItHasOfTheFileAndWhatIsTypedWins(String line, int exitCode, String said) throws IOException {
        Files.writeString(folder.resolve("bench.yaml"), "topic: [a, b]\nrate: 50\nmax-time: 1m\n");

        assertThat(InProcess.finish(folder, exitCode, line + " --setup ./bench.yaml")
                        .stderr())
                .contains(said);
    }

    @Test
    void listThatWouldVaryIsRefused() throws IOException {
        Files.writeString(folder.resolve("bench.yaml"), "rate: [1, 2]\n");

        assertThat(InProcess.finish(folder, 2, "run --job cat --setup ./bench.yaml")
                        .stderr())
                .contains("must have one value for rate");
    }

    @Test
    void historiesGetTheFiguresOfTheComparisonInTheirOwnUnits() throws IOException {
        Path saved = ReferenceIT.files(
                        Bench.CHECKOUT.resolve("distribution/src/test/resources/released"), "client-1.json")
                .get(0);
        ObjectMapper json = new ObjectMapper();
        Map<String, JsonNode> by = new HashMap<>();
        for (String format : List.of("json", "bencher", "github-action-benchmark")) {
            by.put(
                    format,
                    json.readTree(
                            InProcess.finish(folder, 0, "compare --metric p50 --format " + format, saved.toString())
                                    .stdout()));
        }
        double millis = by.get("json").at("/groups/0/tests/p50/median").asDouble();
        String name = "client " + by.get("json").path("span").asText() + " p50";

        assertThat(millis).isPositive();
        assertThat(by.get("bencher").path(name).at("/latency/value").asDouble()).isCloseTo(millis * 1e6, within(1.0));
        assertThat(by.get("github-action-benchmark").get(0).toString())
                .startsWith("{\"name\":\"" + name + "\",\"unit\":\"ms\",\"value\":" + millis);
        assertThat(InProcess.finish(
                                folder,
                                2,
                                "compare --metric p50,rate --format github-action-benchmark",
                                saved.toString())
                        .stderr())
                .contains("rate alone");
    }
}
