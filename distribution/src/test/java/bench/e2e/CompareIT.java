package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import bench.cli.InProcess;
import bench.core.io.ResultFile;
import bench.core.io.ResultJson;
import bench.core.io.ResultText;
import bench.core.result.SpanStats;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code compare}, {@code report} and {@code --expect}, on one real result and copies of it with other figures. */
class CompareIT {
    private static final String HOSTILE = "=cmd|'x',\"y\" </script><img src=x onerror=alert(1)> *b* {a}";

    private static Bench run;

    @TempDir
    Path folder;

    /** The wait of each fetch makes the miss far larger than any stall of a busy machine, which would leave it undecided. */
    @BeforeAll
    static void runOnce(@TempDir Path runFolder) throws IOException {
        run = Bench.finish(
                runFolder,
                3,
                "run --out out --warmup 2s --duration 2s --junit junit.xml --expect due-read.p99<60s --expect commit-read.p50<1us"
                        + " --consumer-property fetch.min.bytes=10000000 --consumer-property fetch.max.wait.ms=500");
    }

    private void copies(String side, String framework, int count, double p99) throws IOException {
        ObjectNode json = (ObjectNode) ResultJson.MAPPER.readTree(
                run.folder.resolve("out/client-1.json").toFile());
        json.putObject("verdict").put("status", "valid").putArray("findings");
        json.withObject("/scenario").put("note", framework);
        for (int i = 0; i < count; i++) {
            String id = UUID.randomUUID().toString();
            json.put("id", id)
                    .put("framework", framework)
                    .withObject("/spans/commit-read")
                    .put("p99", p99 + i / 1000.0);
            Files.writeString(Files.createDirectories(folder.resolve(side)).resolve(id + ".json"), json.toString());
        }
    }

    @Test
    void missedObjectiveIsShownAndWrittenForCi() throws Exception {
        assertThat(run.stdout()).contains("due-read.p99<60s met: ", "commit-read.p50<1us MISSED: ");
        assertThat(run.stdout())
                .startsWith("At ")
                .contains("Headline:  commit-read p50", "Users get: due-read p50")
                .doesNotContain("sent-commit");
        assertThat(run.folder.resolve("out/report.html"))
                .content()
                .contains(
                        "<h1>Latency of client</h1>", "invalid\">missed</span> <b>client</b>, commit-read.p50&lt;1us");
        var xml = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(run.folder.resolve("junit.xml").toFile());
        assertThat(xml.getElementsByTagName("testcase").getLength()).isEqualTo(3);
        assertThat(xml.getElementsByTagName("failure").getLength()).isEqualTo(1);
        EnginesIT.assertFitsSchema(run.folder.resolve("out/client-1.json"));
    }

    private Path search(String side, String name, int fork, long rate, long lowestMissed, String limit)
            throws IOException {
        ObjectNode json = (ObjectNode) ResultJson.MAPPER.readTree(Bench.CHECKOUT
                .resolve("distribution/src/test/resources/released/c332a77/results/capacity/client-1.json")
                .toFile());
        json.putObject("verdict").put("status", "valid").putArray("findings");
        json.put("id", UUID.randomUUID().toString())
                .put("framework", name)
                .withObject("/capacity")
                .put("rate", rate)
                .put("lowestMissed", lowestMissed)
                .put("limit", limit);
        return Files.writeString(
                Files.createDirectories(folder.resolve(side)).resolve(name + "-" + fork + ".json"), json.toString());
    }

    @Test
    void capacitiesFarApartAreRankedAndCloseOnesSayWhatWouldRankThem() throws IOException {
        search("far", "old", 1, 983, 1020, "framework");
        search("far", "new", 1, 5000, 5200, "machine");
        search("near", "old", 1, 983, 1020, "framework");
        search("near", "new", 1, 1200, 1250, "framework");

        assertThat(InProcess.finish(folder, 0, "compare ./far")
                        .stdout()
                        .lines()
                        .findFirst()
                        .orElseThrow())
                .contains("new is the best", "at least", "5,000", "983");
        assertThat(InProcess.finish(folder, 0, "compare ./near").stdout())
                .contains("--forks 4")
                .doesNotContain("is the best", "versus");
    }

    @Test
    void capacityThatIsALowerBoundOrNoneAtAllPassesNoGateFromEitherFile() throws IOException {
        for (String side : List.of("before", "after")) {
            for (int fork = 1; fork <= 4; fork++) {
                for (long rate : List.of(0L, 5000L)) {
                    Path json = search(side + rate, "job", fork, rate, rate + 200, "machine");
                    Files.writeString(
                            Files.createDirectories(folder.resolve(side + rate + "-text"))
                                    .resolve("job-" + fork + ".txt"),
                            ResultText.write(ResultFile.read(json).result()));
                }
            }
        }

        for (String form : List.of("", "-text")) {
            assertThat(InProcess.finish(
                                    folder,
                                    4,
                                    "compare --fail-if-worse rate>10% ./before5000" + form + " ./after5000" + form)
                            .stderr())
                    .contains("only a lower bound");
            assertThat(InProcess.finish(
                                    folder, 4, "compare --fail-if-worse rate>10% ./before0" + form + " ./after0" + form)
                            .stderr())
                    .contains("no rate met its objective");
        }
    }

    @Test
    void gateExitsByWhatItCanShow() throws IOException {
        copies("before", "flink", 6, 1);
        copies("same", "flink", 6, 1);
        copies("worse", "flink", 6, 2);
        copies("few", "flink", 1, 2);
        assertThat(InProcess.finish(folder, 0, "compare ./before ./same --fail-if-worse p99>10%")
                        .stdout())
                .contains("Span: commit-read", "[1.000, 1.005]", "no difference shown (p=1.000)");
        assertThat(InProcess.finish(folder, 3, "compare ./before ./worse --fail-if-worse p99>10%")
                        .stdout())
                .startsWith("At commit-read p99, %s/worse: flink is 2.0 times slower than %1$s/before: flink."
                        .formatted(folder))
                .contains("2.0 times slower (p=0.002)");
        assertThat(InProcess.finish(folder, 4, "compare ./before ./few --fail-if-worse p99>10%")
                        .stderr())
                .contains("undecided", "--forks 4");
        copies("spread", "flink", 3, 0.5);
        copies("spread", "flink", 3, 4);
        assertThat(InProcess.finish(folder, 4, "compare ./before ./spread --fail-if-worse p99>10%")
                        .stderr())
                .contains("undecided, as it is from 2.0 times faster to 4.0 times slower");
    }

    @Test
    void spanAndMetricChooseWhatIsTested() throws IOException {
        copies("before", "flink", 6, 1);
        copies("worse", "flink", 6, 2);
        // The copies differ in the p99 of commit-read alone.
        assertThat(InProcess.finish(folder, 0, "compare ./before ./worse --span sent-ack")
                        .stdout())
                .contains("Span: sent-ack", "p99 median", "no difference shown (p=1.000)");
        assertThat(InProcess.finish(folder, 0, "compare ./before ./worse --metric p50")
                        .stdout())
                .contains("Span: commit-read", "p50 median", "no difference shown (p=1.000)");
        assertThat(InProcess.finish(folder, 2, "compare ./before ./worse --span commit-seen")
                        .stderr())
                .contains("--span must be one that every input has");
    }

    @Test
    void bareBlocksAreComparedOnAppendReadWithNoPercentiles() throws IOException {
        Files.writeString(folder.resolve("old.txt"), "count=10, sum=5, min=0, average=0.500000, max=2\n");
        JsonNode json = ResultJson.MAPPER.readTree(InProcess.finish(
                        folder,
                        0,
                        "compare ./old.txt --format json",
                        run.folder.resolve("out").toString())
                .stdout());
        assertThat(Stream.of("/span", "/groups/0/mean", "/groups/0/p99", "/groups/1/forks")
                        .map(pointer -> json.at(pointer).asText()))
                .containsExactly("append-read", "0.5", "null", "1");
    }

    @Test
    void usersTextStaysTextInCsvMarkdownAndSvg() throws Exception {
        copies("in", HOSTILE, 1, 1);
        assertThat(InProcess.finish(folder, 0, "compare ./in --format csv").stdout())
                .contains("\n\"'=cmd|'x',\"\"y\"\" </script>");
        assertThat(InProcess.finish(folder, 0, "compare ./in --format markdown").stdout())
                .contains("=cmd\\|", "&lt;img", "\\*b\\*")
                .doesNotContain("<img");
        InProcess.finish(folder, 0, "report ./in --svg ./chart.svg");
        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(folder.resolve("chart.svg").toFile())
                        .getDocumentElement()
                        .getTextContent())
                .contains("<img src=x");
    }

    @Test
    void thousandResultsFitInASmallHeap() throws IOException {
        copies("before", "flink", 500, 1);
        copies("after", "flink", 500, 2);
        try (Bench bench = new Bench(
                folder,
                List.of(
                        "env",
                        "BENCH_OPTS=-Xmx256m",
                        Bench.HOME.resolve("bin/bench").toString(),
                        "compare",
                        "before",
                        "after"))) {
            assertThat(bench.exits(0).stdout()).contains(" 500 ", "slower (p<0.001)");
        }
    }

    @Test
    @Tag("long")
    void pageDrawsEveryChartAtPhoneWidthAndRunsNothingOfTheUsers() throws IOException {
        copies("in", HOSTILE, 1, 1);
        copies("in", "flink", 2, 1);
        InProcess.finish(folder, 0, "report ./in -o ./page.html");
        assertThat(inspect(folder.resolve("page.html"))).contains("charts=7 overflow=0 images=0 requests=0 label=true");
        assertThat(inspect(run.folder.resolve("out/report.html"))).contains("charts=7 overflow=0");
    }

    /** Loads the page in a frame of a phone's width, from which a script reports what it finds. */
    private String inspect(Path page) throws IOException {
        Path frame = Files.writeString(folder.resolve("frame.html"), """
                <iframe width="360" height="700" src="%s" onload="
                  const page = this.contentDocument, root = page.documentElement;
                  const charts = [...page.querySelectorAll('.chart svg')].filter(svg => svg.querySelectorAll('path').length > 3);
                  document.title = `charts=${charts.length} overflow=${root.scrollWidth - root.clientWidth} images=${page.images.length}`
                    + ` requests=${this.contentWindow.performance.getEntriesByType('resource').length} label=${charts[0].textContent.includes('onerror')}`"></iframe>
                """.formatted(page.toUri()));
        return Browser.dom(folder, frame);
    }

    @Test
    void strictFailsOnlyOnWhatBearsOnTheTest() throws IOException {
        ObjectNode json = (ObjectNode) ResultJson.MAPPER.readTree(
                run.folder.resolve("out/client-1.json").toFile());
        json.withObject("/spans/commit-read").put("count", 1000);
        json.putObject("verdict")
                .put("status", "suspect")
                .putArray("findings")
                .addObject()
                .put("code", "few-samples")
                .put("message", "p99.9 needs more.");
        Files.writeString(folder.resolve("a.json"), json.toString());

        assertThat(InProcess.finish(folder, 0, "compare ./a.json --strict --metric p50")
                        .stdout())
                .doesNotContain("suspect");
        assertThat(InProcess.finish(folder, 1, "compare ./a.json --strict --metric p99.9")
                        .stderr())
                .contains("client is suspect (few-samples)");
    }

    @Test
    void commandInTheHistogramLogPrintsTheHeadlineInMilliseconds() throws IOException {
        String command = Files.readAllLines(run.folder.resolve("out/client-1.hlog")).stream()
                .filter(line -> line.contains("HistogramLogProcessor"))
                .findFirst()
                .orElseThrow()
                .substring(1);
        SpanStats headline = run.result("client-1").headline().orElseThrow();

        try (Bench shell = new Bench(
                folder,
                List.of(
                        "env",
                        "BENCH=" + Bench.HOME,
                        "sh",
                        "-c",
                        "cd \"$0\" && " + command,
                        run.folder.resolve("out").toString()))) {
            Matcher totals = Pattern.compile("Max += +([\\d.]+), Total count += +(\\d+)")
                    .matcher(shell.exits(0).stdout());
            assertThat(totals.find()).isTrue();
            assertThat(Double.valueOf(totals.group(1))).isCloseTo(headline.max(), withinPercentage(0.2));
            assertThat(Long.valueOf(totals.group(2))).isEqualTo(headline.count());
        }
        assertThat(Bench.CHECKOUT.resolve("docs/results.md")).content().contains(command);
    }
}
