package bench.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import bench.cli.InProcess;
import bench.core.Subcommand;
import bench.core.io.ResultFile;
import bench.core.io.ResultJson;
import bench.core.io.ResultPaths;
import bench.core.io.SavedScenario;
import bench.core.io.ScenarioFile;
import bench.core.result.Result;
import bench.core.setting.Scenario;
import bench.core.stats.ComparedSettings;
import bench.core.stats.SavedFork;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The scenarios that ship, and the reference results. */
class ReferenceIT {
    private static Path reference;

    @TempDir
    Path folder;

    /** With the command that results/README.md gives. */
    @BeforeAll
    static void unpack(@TempDir Path checkout) throws IOException, InterruptedException {
        reference = checkout.resolve("results/reference");
        for (Path archive : files(Bench.CHECKOUT.resolve("results/reference"), ".tar.gz")) {
            Process tar = new ProcessBuilder(
                            "tar", "-xzf", archive.toAbsolutePath().toString())
                    .directory(checkout.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(tar.getInputStream().readAllBytes(), UTF_8);
            assertThat(tar.waitFor()).as(output).isZero();
            assertThat(reference.resolve(archive.getFileName().toString().replace(".tar.gz", "")))
                    .isNotEmptyDirectory();
        }
    }

    static List<Path> files(Path below, String ending) throws IOException {
        try (Stream<Path> tree = Files.walk(below)) {
            return tree.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    static List<Path> scenarios() throws IOException {
        return files(Bench.CHECKOUT.resolve("scenarios"), ".yaml");
    }

    @ParameterizedTest
    @MethodSource("scenarios")
    void scenarioPassesEveryCheck(Path scenario) throws IOException {
        assertThat(InProcess.finish(folder, 0, "sweep --dry-run --broker-data-dir ./", scenario.toString())
                        .stdout())
                .contains("runs to do");
    }

    @Test
    void scenarioRunsForOneOfItsFrameworks() throws IOException {
        assertThat(Bench.finish(
                                folder,
                                0,
                                "sweep --dry-run --framework flink",
                                Bench.CHECKOUT
                                        .resolve("scenarios/defaults-and-tuned.yaml")
                                        .toString())
                        .stdout())
                .contains("4 runs to do");
    }

    @Test
    void savedResultsOpenWhole() throws IOException {
        List<Path> saved = files(reference, ".json").stream()
                .filter(file -> !file.endsWith("versus.json"))
                .toList();
        assertThat(saved).isNotEmpty();
        for (Path file : saved) {
            SavedFork fork = ResultFile.read(file);
            assertOpensWhole(file, fork.result());
            EnginesIT.assertFitsSchema(file);
            SavedFork text = ResultFile.read(Path.of(file.toString().replaceFirst("json$", "txt")));
            assertThat(text).extracting("id", "scenario").containsExactly(fork.id(), fork.scenario());
            assertThat(text.spans().keySet()).isEqualTo(fork.spans().keySet());
        }
    }

    /** The second side has 2,357.7, 7,890.9, 8,663.6 and 8,815.9 a second: the higher median, and the lower mean. */
    @Test
    void oneSlowForkTurnsNoThroughputFigureAgainstTheRatio() throws IOException {
        Path study = reference.resolve("3-broker-throughput");
        JsonNode json = ResultJson.MAPPER.readTree(Bench.finish(
                        folder,
                        0,
                        "compare --format json",
                        study.resolve("async,broker-java-home=default").toString(),
                        study.resolve("async,broker-java-home=target_newer-jdk-a791a75d")
                                .toString())
                .stdout());
        Map.of(
                        "0/rate", 7742.6,
                        "1/rate", 8277.25,
                        "1/ratio", 8277.25 / 7742.6,
                        "1/megabytesPerSecond", 8277.25 * 8192 / 1e6,
                        "1/millionsPerCent", 8277.25 * 3600 / 20.8 / 1e6,
                        "1/cpuMicros", (65.786 + 69.632) / 2)
                .forEach((field, expected) -> assertThat(
                                json.at("/groups/" + field).asDouble())
                        .as(field)
                        .isCloseTo(expected, withinPercentage(0.01)));
    }

    static void assertRepeats(Path file) {
        SavedFork fork = ResultFile.read(file);
        Subcommand command = Subcommand.valueOf(fork.command().toUpperCase(Locale.ROOT));
        Scenario again = SavedScenario.read(file, command).scenario(command);
        assertThat(ComparedSettings.differing(again.toJson(), fork.scenario()))
                .as(file.toString())
                .isEmpty();
    }

    @Test
    void savedScenariosRepeatAsTheyRan() throws IOException {
        files(reference, "-1.json").forEach(ReferenceIT::assertRepeats);
        assertThat(files(reference, ".yaml"))
                .isNotEmpty()
                .allSatisfy(
                        file -> assertThat(ScenarioFile.read(file).scenarios()).isNotEmpty());
    }

    @Test
    void savedVersusOpensWhole() throws IOException {
        Path file = reference.resolve("fast-engines/versus.json");
        assertThat(ResultJson.write(ResultPaths.read(List.of(file)).paired().get(0)))
                .isEqualTo(Files.readString(file));
    }

    /** Saved again, it has every field that the file has. A migration may have added some. */
    static void assertOpensWhole(Path file, Result opened) throws IOException {
        assertHolds(
                ResultJson.MAPPER.readTree(ResultJson.write(opened)),
                ResultJson.MAPPER.readTree(file.toFile()),
                file + ":");
    }

    private static void assertHolds(JsonNode now, JsonNode saved, String where) {
        if (saved.isObject() && now.isObject()) {
            saved.properties()
                    .forEach(field ->
                            assertHolds(now.path(field.getKey()), field.getValue(), where + "/" + field.getKey()));
        } else if (saved.isArray() && now.isArray() && saved.size() == now.size()) {
            for (int index = 0; index < saved.size(); index++) {
                assertHolds(now.get(index), saved.get(index), where + "/" + index);
            }
        } else {
            assertThat((Object) now).as(where).isEqualTo(saved);
        }
    }
}
