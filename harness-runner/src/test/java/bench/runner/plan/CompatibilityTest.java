package bench.runner.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import bench.core.Subcommand;
import bench.core.UsageError;
import bench.core.setting.Scenario;
import bench.core.setting.Settings;
import bench.runner.engine.EngineCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tries every pair of some options with every command, and writes docs/combinations.md from the table. */
class CompatibilityTest {
    private static final Path PAGE = Path.of("../docs/combinations.md");
    private static final String CLUSTER = "bootstrap-server=k:1 ";

    /** What each command cannot do without. */
    private static final Map<Subcommand, String> COMMANDS = Map.of(
            Subcommand.RUN,
            "",
            Subcommand.EXPLAIN,
            "",
            Subcommand.THROUGHPUT,
            "messages=1000",
            Subcommand.CAPACITY,
            "expect=sent-ack.p99<1s",
            Subcommand.VERSUS,
            "",
            Subcommand.OBSERVE,
            CLUSTER + "input-topic=in output-topic=out");

    /** A line for each. Where the second of a pair sets an option again, that counts. */
    private static final List<String> OPTIONS = """
            seed=2
            framework=flink
            framework=kstreams
            framework=kstreams subscription=streams
            framework=kstreams subscription=streams consumer-property=group.instance.id=a
            framework=spark-realtime
            framework=spark-dstream workload=pipeline
            framework=share
            framework=share instances=2
            framework=pekko
            framework=flink flink-cluster=localhost:1
            framework=flink flink-cluster=localhost:1 workload=window
            flink-cluster=localhost:1
            framework=spark-microbatch spark-master=spark://far:1
            framework=spark-microbatch spark-master=spark://localhost:1
            job=cat
            job=cat workload=read
            job=cat outputs=some
            job=cat outputs=none
            job=cat outputs=none workload=pipeline
            job=cat outputs=none via=v
            job=cat workload=read topic=a,b
            job=cat topic=a,b
            job=cat payload-topic=t payload-server=k:1 topic=a topic-share=a=2
            topic=a,b
            workload=pipeline output-topic=a,b
            via=v
            job=cat dead-letter-topic=d
            job=cat schema-registry=http://r:1 schema-registry-port=1
            job=cat preload=t=src/test/resources/table.tsv
            job-image=enrich:1
            rtt=1ms
            jitter=1ms
            zones=3
            zones=3 fetch-from=closest
            zone-rtt=1ms
            cpu-limit=1
            fault=cut-network:1s@2s
            topics=2
            message-sizes=200:1,300:1
            replay=src/test/resources/recording-1.jsonl
            replay=src/test/resources/recording-1.jsonl speed=2
            speed=2
            fault=restart-engine@2s
            fault=freeze-engine:1s@2s
            job=cat workload=read instances=2
            fault=remove-engine@2s
            job=cat payload-topic=t payload-server=k:1
            job=cat payload-topic=t
            job=cat payload-server=k:1
            payload-topic=t
            input-key=id
            workload=pipeline
            workload=count
            framework=flink workload=window window=2s
            framework=flink workload=join
            window=1s
            state-store=rocksdb
            delivery=exactly-once workload=pipeline
            delivery=at-least-once
            delivery=exactly-once
            engine-property=producer.acks=1
            consumer-property=group.instance.id=a
            consumer-property=group.instance.id=a subscription=classic
            subscription=assign
            groups=2
            instances=2
            processing-time=1ms
            producer-property=acks=0
            producers=2
            rate=sync
            rate=500
            arrivals=poisson
            messages=20000
            duration=20s
            rate-profile=1k:9s
            backlog=100
            background-rate=10
            keys=50
            key-size=8
            message-size=300
            payload-file=FILE
            payload-separator=:
            fault=kill-engine@2s
            fault=kill-broker:1s@2s
            fault=exec:true@2s
            expect=stall<1s
            expect=catch-up<1s
            forks=2
            warmup=auto
            jfr=true
            raw=true
            topic=in
            output-topic=out
            bootstrap-server=k:1
            bootstrap-server=k:1 output-topic=out
            bootstrap-server=k:1 topic=in
            bootstrap-server=k:1 group-id=g
            command-config=FILE
            replicas=2
            security=ssl
            kafka=embedded
            kafka-image=my/kafka
            kafka-version=4.4.0
            kafka-home=.
            load-workers=2
            namespace=n
            kubernetes=c
            kubernetes=c bootstrap-server=k:1
            kubernetes=c bootstrap-server=k:1 image=i
            load-workers=2 workload=pipeline
            job-image=a job-pod-template=FILE
            job-image=a payload-schema=src/test/resources/id.avsc
            job-image=a schema-registry-port=1
            job-image=a fault=kill-engine@2s
            fault=delete-pod@2s
            deployed=a
            deployed=a bootstrap-server=k:1 topic=in
            deployed=a bootstrap-server=k:1 topic=in output-topic=out
            outputs=none
            client-version=4.4.0
            side=produce
            side=produce rate=sync in-flight=5
            offset-commit=batch
            """.lines().toList();

    /** Rules that no pair reaches: they need what a command must have taken away, a core that spins, or an engine of the user's. */
    private static final Set<String> BEYOND_PAIRS = Set.of(
            "--fault kill-engine or restart-engine / a framework without restart",
            "several of --output-topic / observe",
            "--topics over 1 / a framework without topics",
            "observe / --bootstrap-server",
            "observe / --input-topic",
            "observe / --output-topic",
            "--keep-awake on / --kubernetes",
            "--workload pipeline / a framework without pipeline");

    private static Stream<Compatibility.Rule> rules() {
        return Compatibility.RULES.stream();
    }

    private static String nameOf(Compatibility.Rule rule) {
        return rule.one().name() + " / " + rule.other().name();
    }

    @Test
    void everyPairIsPlannedOrIsRefusedAsTheTableSaysAndEveryRuleHasItsPair(@TempDir Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("p.json"), "{\"id\":1}").toString();
        Set<String> told = new HashSet<>();
        long planned = 0;
        for (Subcommand command : COMMANDS.keySet()) {
            for (int first = 0; first < OPTIONS.size(); first++) {
                for (String second : OPTIONS.subList(first, OPTIONS.size())) {
                    Map<String, String> words = new LinkedHashMap<>();
                    Pattern.compile(" +")
                            .splitAsStream((COMMANDS.get(command) + " " + OPTIONS.get(first) + " " + second).strip())
                            .forEach(word -> words.put(word.split("=", 2)[0], word.replace("FILE", file)));
                    if (words.keySet().stream()
                            .allMatch(name -> name.equals("group-id")
                                    || Settings.named(name).orElseThrow().isOf(command))) {
                        planned += plans(command, String.join(" ", words.values()), told) ? 1 : 0;
                    }
                }
            }
        }

        assertThat(planned).isGreaterThan(2000);
        assertThat(rules().map(CompatibilityTest::nameOf).filter(name -> !told.contains(name)))
                .containsExactlyInAnyOrderElementsOf(BEYOND_PAIRS);
    }

    /** Notes the rule that refuses it. Any other refusal must be of a value, and say what that must be. */
    private static boolean plans(Subcommand command, String line, Set<String> told) {
        Scenario scenario = Planned.scenario(command, line);
        try {
            for (Plan plan : new Plans().of(scenario)) {
                Combination asked = new Combination(plan.scenario(), plan.engine(), List.of(plan.engine()));
                assertThat(rules().filter(rule -> rule.refuses(asked))).as(line).isEmpty();
                assertThat(plan.spec().saved().get()).as(line).containsKey("keepAwake");
            }
            return true;
        } catch (Compatibility.Refusal refusal) {
            told.add(nameOf(refusal.rule));
        } catch (UsageError e) {
            assertThat(e.getMessage())
                    .as(line)
                    .containsPattern(
                            " must (be|have|hold|differ|leave|last|not be)|would have no effect|would repeat|--payload-file");
        }
        return false;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RUN        | load-workers=2 background-rate=10 jfr=true
            RUN        | load-workers=2 bootstrap-server=k:1 topic=in
            RUN        | load-workers=2 topic=in
            RUN        | framework=flink workload=pipeline topic=in output-topic=out
            RUN        | framework=kstreams workload=count groups=2
            RUN        | framework=kstreams workload=window groups=2
            RUN        | framework=kstreams workload=join groups=2
            RUN        | keys=5
            RUN        | kafka-image=my/kafka
            RUN        | framework=client job=cat parallelism=2
            THROUGHPUT | messages=1000 key-distribution=zipf:1.2 background-rate=10 jfr=true
            CAPACITY   | expect=due-read.p99<1s jfr=true raw=true
            VERSUS     | messages=5000 topic=in
            """)
    void whatHasNoReasonAgainstItGoesTogether(Subcommand command, String line) {
        assertThat(Planned.all(command, line)).isNotEmpty();
    }

    @Test
    void engineOfAGroupThatLacksAWorkloadIsLeftOutAndOneThatIsNamedIsRefused() {
        List<Plan> plans = Planned.all(Subcommand.RUN, "framework=spark workload=join");

        assertThat(plans).extracting(Plan::label).containsExactly("spark-microbatch");
        assertThat(plans.get(0).notes()).hasSize(3).allMatch(note -> note.contains(" is left out: it does not offer"));
        assertThatThrownBy(() -> Planned.run("framework=pekko,flink workload=join"))
                .hasMessageStartingWith("--workload join does not go with pekko");
    }

    @Test
    void pageIsCurrent() throws IOException {
        if (Boolean.getBoolean("rewrite")) {
            Files.writeString(PAGE, page());
        }

        assertThat(Files.readString(PAGE))
                .as("run mvn test -Drewrite to bring the page up to date")
                .isEqualTo(page());
    }

    private static String page() {
        StringBuilder page = new StringBuilder(
                """
                # What goes with what

                ```console
                $ bench capacity --fault kill-engine@20s
                bench: %s
                ```

                `bench` refuses these combinations with exit code 2 before it starts anything. All other options of a command go together, within [their limits](options.md). This page is generated from the table that does the refusing, by `mvn test -Drewrite`.
                """.formatted(catchThrowable(() -> Planned.all(Subcommand.CAPACITY, "fault=kill-engine@20s"))
                        .getMessage()));
        rules().collect(Collectors.groupingBy(Compatibility.Rule::heading, LinkedHashMap::new, Collectors.toList()))
                .forEach((heading, rules) -> {
                    page.append("\n## " + heading
                            + "\n\n| this | | that | why, or what to do |\n| --- | --- | --- | --- |\n");
                    rules.forEach(rule -> page.append(row(
                            rule.one().name(),
                            rule.needs() ? "needs" : "does not go with",
                            rule.other().name(),
                            rule.reason())));
                });
        page.append(
                "\n## What each framework offers\n\nA framework of a group such as `all` is left out, with a warning, where it cannot run a workload with state.\n\n| framework | offers | subscriptions |\n| --- | --- | --- |\n");
        EngineCatalog.installed(List.of())
                .engines()
                .forEach(engine -> page.append(row(
                        engine.name(),
                        String.join(", ", engine.list("offers"))
                                + (engine.value("rocksdb-only").isEmpty() ? "" : ", rocksdb-only"),
                        String.join(", ", engine.list("subscriptions")))));
        return page.toString();
    }

    private static String row(String... cells) {
        return Stream.of(cells)
                .map(cell -> cell.replace("<", "&lt;").replaceAll("--[a-z-]+", "`$0`"))
                .collect(joining(" | ", "| ", " |\n"));
    }
}
