package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import bench.cli.InProcess;
import bench.core.io.ResultJson;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Causes of a known size, far above the noise of a cold and busy machine. */
@Order(2)
class VersusIT {
    private static final String QUICK =
            "versus --out out --warmup 1s --duration 700ms --rate 500 --partitions 1 --metric p50 ";

    @TempDir
    Path folder;

    private JsonNode versus() throws IOException {
        return ResultJson.MAPPER.readTree(folder.resolve("out/versus.json").toFile());
    }

    /** A record waits for half of a fetch on average, so the ratio is about that of the waits. */
    @Test
    void longerFetchWaitIsARegressionOfItsOwnSize() throws IOException {
        Bench bench = Bench.finish(
                folder,
                3,
                QUICK
                        + "--consumer-property fetch.min.bytes=10000000 --vary consumer-property.fetch.max.wait.ms=40,160 --fail-if-worse p50>10% --junit junit.xml --format markdown");
        JsonNode versus = versus();
        String slow = "client consumer-property.fetch.max.wait.ms=160";
        assertThat(Stream.of(
                                "/formatVersion",
                                "/kind",
                                "/span",
                                "/stopped",
                                "/ratios/0/arm",
                                "/ratios/0/metric",
                                "/tiers/1/0")
                        .map(pointer -> versus.at(pointer).asText()))
                .containsExactly("1", "versus", "commit-read", "gate", slow, "p50", slow);
        assertThat(versus.at("/ratios/0/ratio").asDouble()).isBetween(2.3, 4.6);
        assertThat(versus.at("/ratios/0/low").asDouble()).isGreaterThan(1.1);
        assertThat(bench.stdout())
                .startsWith(versus.get("conclusion").asText())
                .contains("times slower", "| tier | arm |");
        assertThat(folder.resolve("junit.xml")).content().contains("failures=\"1\"", "failed, as it is from");
        assertThat(versus.at("/gates/0/outcome").asText()).isEqualTo("regression");
        for (int round = 1; round <= versus.get("rounds").asInt(); round++) {
            Saved arm = bench.result("consumer-property.fetch.max.wait.ms=160/client-" + round);
            assertThat(arm.counts().read())
                    .isGreaterThanOrEqualTo(350)
                    .isEqualTo(arm.counts().sent());
        }
        EnginesIT.assertFitsSchema(folder.resolve("out/consumer-property.fetch.max.wait.ms=40/client-1.json"));
        assertThat(InProcess.finish(folder, 0, "compare ./out").stdout())
                .startsWith(versus.get("conclusion").asText());
        Files.copy(
                folder.resolve("out/versus.json"),
                Files.createDirectory(folder.resolve("alone")).resolve("versus.json"));
        for (String damage : List.of("\"tiers\": \\[=\"tiers\": [null,", "\"arm\":=\"other\":")) {
            Files.writeString(
                    folder.resolve("damaged.json"),
                    Files.readString(folder.resolve("out/versus.json"))
                            .replaceFirst(damage.split("=", 2)[0], damage.split("=", 2)[1]));
            assertThat(InProcess.finish(folder, 2, "report ./damaged.json").stderr())
                    .contains("is damaged");
        }
        for (String input : List.of("out", "out/versus.json", "alone")) {
            InProcess.finish(folder, 0, "report -o ./page.html ./" + input);
            assertThat(folder.resolve("page.html")).content().contains("paired rounds", "class=\"track shown\"");
        }
    }

    @Test
    @Tag("long")
    void gateThatRunsOutOfTimeIsUndecidedAndEachBrokerSettingHasItsBroker() throws IOException {
        Bench bench = Bench.finish(
                folder,
                4,
                QUICK
                        + "--workload pipeline --vary broker-property.num.io.threads=8,2 --fail-if-worse p50>1000% --max-time 1s");
        assertThat(bench.stderr()).contains("undecided");
        assertThat(Stream.of("/stopped", "/rounds", "/span", "/ratios/0/low")
                        .map(versus()::at)
                        .map(JsonNode::asText))
                .containsExactly("max-time", "1", "due-seen", "");
        assertThat(folder.resolve("out/logs").toFile().list()).contains("broker-1.log", "broker-2.log");
    }

    @Test
    @Tag("long")
    void armsThatLoseRecordsOrCannotKeepUpNeverWin() throws IOException {
        FaultyEngine.install(folder);
        Bench.finish(
                folder,
                3,
                QUICK
                        + "--engine-dir faulty --framework client,faulty,pekko --engine-property faulty:fault=drop-some --consumer-property pekko:max.poll.records=1 --consumer-property pekko:max.partition.fetch.bytes=1 --consumer-property pekko:fetch.min.bytes=10000000 --consumer-property pekko:fetch.max.wait.ms=5 --drain-timeout 2s --fail-if-worse p50>1000%");
        assertThat(versus().get("tiers")).hasToString("[[\"client\"]]");
        assertThat(versus().findValuesAsText("unranked"))
                .containsExactly("lost or garbled records", "could not keep up");
    }
}
