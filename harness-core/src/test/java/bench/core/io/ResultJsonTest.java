package bench.core.io;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.ledger.Script;
import bench.core.result.Answers;
import bench.core.result.Breakdown;
import bench.core.result.Capacity;
import bench.core.result.Decision;
import bench.core.result.Detail;
import bench.core.result.Details;
import bench.core.result.Explanation;
import bench.core.result.FaultFigures;
import bench.core.result.Finding;
import bench.core.result.LinkFigures;
import bench.core.result.Matching;
import bench.core.result.OffsetCommits;
import bench.core.result.Result;
import bench.core.result.SpanStats;
import bench.core.result.StageFigures;
import bench.core.result.Throttling;
import bench.core.result.TopicFigures;
import bench.core.result.WorkerFigures;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ResultJsonTest {
    private static final SpanStats STATS = new SpanStats(1, 0, 1, 1, 1, 1, 1, 1, 1, null);

    private static final List<Detail> ONE_OF_EACH = List.of(
            new Details.OutputCounts(1, 2, 3, 4, 5),
            new Answers(1, 2),
            new Matching(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11),
            new FaultFigures("kill-engine", 1, 2, 3, 4.0, 5, 6, 7, true),
            new Details.Stall(1, 2),
            new Details.Stall(3, 4),
            new StageFigures(1, 2, 3, 4, 5, Map.of("due-read", STATS)),
            new Details.CatchUp(1.5),
            new Details.Volume(1, 2, List.of(3.0, 4.0), 5.0, 6L),
            new Capacity(1, 2L, Capacity.FRAMEWORK, "why", List.of()),
            new Details.Background(1, 2, 3, 4),
            new Breakdown(1, 2.0, 3.0, 4.0, null, 5.0, 6.0, Breakdown.FIRST_READ, "note"),
            new Explanation(
                    "commit-seen",
                    9,
                    20,
                    1,
                    List.of(new Explanation.Client("KafkaJS", null)),
                    List.of(new Explanation.Part("job+producer", 8, 19)),
                    List.of(new Explanation.Cause(
                            "processing", 8, 19, null, "what", "evidence", "remedy", 1, "price", null)),
                    List.of("note"),
                    "checked",
                    Map.of("checked", 9.0)),
            new TopicFigures("scored", TopicFigures.OUTPUT, 3, "commit-seen", STATS, STATS),
            new OffsetCommits(1, 2, 3),
            new LinkFigures("the job", true, 1, 2, 3, 4),
            new Throttling(1, 2, 3, 4),
            new Details.BrokerClock(1, 2, 3, 4),
            new Details.RemoteClockOffset("executor-1", 1, 2),
            new Details.GroupFigures(1, 2, 3, 4, 5, 6, Map.of()),
            new WorkerFigures("load-1", "a", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, true),
            new Details.FineTimeline(100, List.of(1.0), List.of(2L)));

    private static Result whole() {
        Result plain = SampleResults.of(
                "id",
                "client",
                1,
                Map.of("keepAwake", "on"),
                Script.measuring(1).steady(0, 10, i -> 400));
        return new Result(
                plain.origin(),
                plain.verdict(),
                List.of(Result.Judged.of("rate>1", Decision.UNDECIDED, 1.0, "why")),
                plain.totals(),
                new Details(ONE_OF_EACH),
                plain.latencies());
    }

    private static ObjectNode json(Result result) throws IOException {
        return (ObjectNode) ResultJson.MAPPER.readTree(ResultJson.write(result));
    }

    @Test
    void everyKindOfDetailIsWrittenAndReadBack() throws IOException {
        assertThat(ONE_OF_EACH.stream().<Class<?>>map(Detail::getClass).distinct())
                .containsExactlyInAnyOrderElementsOf(Detail.types());
        assertThat(ResultJson.read(json(whole()))).isEqualTo(whole());
    }

    @Test
    void schemaDescribesEveryFieldThatIsWritten() throws IOException {
        JsonNode described = ResultJson.MAPPER
                .readTree(Path.of("../docs/result.schema.json").toFile())
                .path("properties");

        assertThat(json(whole()).propertyStream().map(Map.Entry::getKey)).allMatch(described::has);
    }

    @Test
    void whatAnEarlierReleaseLeftOutIsFilledInAsItIsRead() throws IOException {
        ObjectNode earlier = json(whole());
        earlier.remove("command");
        earlier.withObjectProperty("scenario").remove("keepAwake");
        earlier.withObjectProperty("throughput").remove("halves");
        earlier.withObject("/objectives/0").remove("outcome");
        ArrayNode findings = earlier.withArray("/verdict/findings");
        findings.addObject().put("code", "hung").put("message", "The broker hung while measuring.");
        findings.addObject().put("code", "hung").put("message", "The flink engine hung while measuring.");
        findings.addObject().put("code", "unsettled").put("message", "The broker was still compiling.");

        Result read = ResultJson.read(earlier);

        assertThat(read.origin().command()).isEqualTo("observe");
        assertThat(read.origin().scenario()).containsEntry("keepAwake", "off");
        assertThat(read.objectives().get(0).decision()).isEqualTo(Decision.FAILED);
        assertThat(read.verdict().findings())
                .extracting(Finding::cause)
                .containsExactly(Finding.HARNESS, Finding.JOB, null);
    }
}
