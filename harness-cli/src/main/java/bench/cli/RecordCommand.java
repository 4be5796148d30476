package bench.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import bench.core.Subcommand;
import bench.core.Text;
import bench.core.UsageError;
import bench.core.setting.ClusterSettings;
import bench.core.setting.Scenario;
import bench.core.spec.ClusterSpec;
import bench.core.value.Recording;
import bench.core.value.Types;
import bench.runner.kafka.TopicRecorder;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bench record}. */
@Command(
        name = "record",
        description = "Save a stretch of a topic's traffic, for --replay. Writes nothing to the cluster.",
        footer = {
            "",
            "Examples:",
            "  bench record --bootstrap-server kafka:9092 --topic orders --duration 5m --out orders.jsonl",
            "  bench run --job ./enrich --replay orders.jsonl --speed 2"
        })
final class RecordCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(
            names = "--bootstrap-server",
            paramLabel = "HOST:PORT",
            description = "The topic's cluster. Required, unless --command-config has it.")
    List<String> server = new ArrayList<>();

    @Option(
            names = "--command-config",
            paramLabel = "FILE",
            description = "Client properties for the cluster, such as TLS and SASL.")
    List<String> config = new ArrayList<>();

    @Option(names = "--client-jar", paramLabel = "JAR", description = "A login plug-in. Repeatable.")
    List<String> jars = new ArrayList<>();

    @Option(names = "--topic", paramLabel = "TOPIC", required = true, description = "The topic to record, from now on.")
    String topic = "";

    @Option(
            names = "--out",
            paramLabel = "FILE",
            required = true,
            description = "A new file. It has the keys, so only you may read it.")
    Path out = Path.of("");

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "How long to record; Ctrl-C ends it sooner. Default: 1m.")
    String duration = "1m";

    @Option(names = "--payloads", description = "Also save each record's value and headers.")
    boolean payloads;

    @Option(
            names = "--time",
            paramLabel = "WHICH",
            description = "timestamp: each record's own. arrival: when bench sees it. Default: timestamp.")
    String time = "timestamp";

    RecordCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        TopicRecorder.Request request = new TopicRecorder.Request(
                Types.KAFKA_NAME.parse("--topic", List.of(topic)),
                Types.durations("1s", "23h").parse("--duration", List.of(duration)),
                payloads,
                Types.oneOf("timestamp", "arrival")
                        .parse("--time", List.of(time))
                        .equals("timestamp"),
                out);
        Map<String, List<String>> typed = new HashMap<>(Map.of(
                ClusterSettings.BOOTSTRAP_SERVER.name(),
                server,
                ClusterSettings.COMMAND_CONFIG.name(),
                config,
                ClusterSettings.CLIENT_JAR.name(),
                jars));
        typed.values().removeIf(List::isEmpty);
        Scenario scenario = Scenario.of(Subcommand.RUN, typed);
        Session session = new Session(terminal, scenario, summary -> {});
        Scenario source = session.adopt(scenario);
        if (!source.has(ClusterSettings.BOOTSTRAP_SERVER)) {
            throw new UsageError("record must go with --bootstrap-server");
        } else if (Files.exists(new OutputFile("--out", out).path())) {
            throw UsageError.must("--out", "be a file that is not there yet", out);
        }
        terminal.logTo(Path.of("/dev/null"));
        CtrlC.interrupts(session.supervisor);
        Recording recording = TopicRecorder.record(ClusterSpec.of(source), request, session.supervisor);
        // A temporary file is its owner's alone.
        Path partial = Files.createTempFile(requireNonNull(out.toAbsolutePath().getParent()), ".recording", "");
        try {
            try (Writer writer = Files.newBufferedWriter(partial)) {
                recording.write(writer);
            }
            Files.move(partial, out);
        } finally {
            Files.deleteIfExists(partial);
        }
        terminal.result(describe(recording));
        return ExitCode.DONE;
    }

    private List<String> describe(Recording recording) {
        List<Recording.Row> rows = recording.rows();
        long busiest = Collections.max(rows.stream()
                .collect(groupingBy(row -> row.micros() / 1_000_000, counting()))
                .values());
        long hottest = Collections.max(rows.stream()
                .collect(groupingBy(Recording.Row::partition, counting()))
                .values());
        return List.of(
                Text.format(
                        "Saved %,d records of %.1f s to %s, %s their payloads.",
                        rows.size(), recording.micros() / 1e6, out, payloads ? "with" : "without"),
                Text.format(
                        "They came at %,.0f/s, and at %,d/s in the busiest second. The mean size is %,d bytes, and the hottest of %d partitions has %s.",
                        recording.perSecond(),
                        busiest,
                        recording.meanBytes(),
                        recording.partitions(),
                        Text.percent((double) hottest / rows.size())));
    }
}
