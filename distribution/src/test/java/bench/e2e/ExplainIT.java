package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.Text;
import bench.core.result.Explanation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The relay between real clients and brokers. What is planted is far larger than the noise of a busy machine. */
@Order(2)
class ExplainIT {
    private static final String BRIEFLY = " --rate 100 --warmup 1s --duration 3s ";

    @TempDir
    Path folder;

    private Bench explain(String options, String... more) throws IOException {
        return Bench.finish(folder, 0, "explain --out out" + BRIEFLY + options, more);
    }

    /** Its parts must add up to what the ledger measured without the relay's help. */
    private static Explanation explained(Bench bench, String fork) throws IOException {
        Saved result = bench.result(fork);
        Explanation explanation = result.explanation();
        assertThat(result.command()).isEqualTo("run");
        assertThat(explanation.parts().stream()
                        .mapToDouble(Explanation.Part::mean)
                        .sum())
                .as(fork)
                .isCloseTo(result.spans().get(explanation.span()).mean(), Percentage.withPercentage(5));
        return explanation;
    }

    private static List<String> codes(Explanation explanation) {
        return explanation.causes().stream().map(Explanation.Cause::code).toList();
    }

    @Test
    void lingerOfACompressingProducerIsNamedWithTheVersusThatTestsIt() throws IOException {
        Bench bench = explain(
                SharedKafka.option()
                        + "--workload pipeline --engine-property producer.linger.ms=600 --engine-property producer.compression.type=gzip");
        Explanation explanation = explained(bench, "client-1");

        assertThat(explanation.parts())
                .extracting(Explanation.Part::part)
                .containsExactly("input", "not-asking", "parked", "response", "job", "producer", "broker", "reader");
        assertThat(codes(explanation)).contains("producer-linger");
        assertThat(bench.stdout()).startsWith("An input waits ").contains("linger.ms=5", "versus --vary ");
        assertThat(Bench.read(folder.resolve("out/report.html"))).contains("class=\"waterfall\"", "in its producer");
    }

    @Test
    @Tag("long")
    void everyFrameworkIsTraced() throws IOException {
        List<String> frameworks = List.of(
                "kstreams",
                "flink",
                "spark-dstream",
                "spark-microbatch",
                "spark-continuous",
                "spark-realtime",
                "pekko",
                "share",
                "spring");
        Bench bench = explain("--workload pipeline --partitions 1 --framework " + String.join(",", frameworks));

        for (String framework : frameworks) {
            assertThat(explained(bench, framework + "-1").clients().get(0).library())
                    .isEqualTo("kafka-clients");
        }
        assertThat(explained(bench, "kstreams-1").parts())
                .extracting(Explanation.Part::part)
                .contains("job+producer");
        assertThat(codes(explained(bench, "spark-microbatch-1"))).startsWith("framework-timer");
    }

    @Test
    @Tag("long")
    void transactionsAreFollowedOverThreeBrokers() throws IOException {
        Explanation explanation = explained(
                explain(
                        "--framework kstreams --workload pipeline --delivery exactly-once --replicas 3 --parallelism 1 --engine-property commit.interval.ms=1000"),
                "kstreams-1");

        assertThat(explanation.parts()).extracting(Explanation.Part::part).contains("transaction");
        assertThat(explanation.causes())
                .filteredOn(cause -> cause.code().equals("transaction-interval"))
                .extracting(Explanation.Cause::setting)
                .containsExactly("commit.interval.ms");
    }

    @Test
    @Tag("long")
    void jobWithAFixedAddressFindsTheRelayThere() throws IOException {
        int port = Server.freePort();
        Files.writeString(folder.resolve("orders.json"), "{\"id\": ${id}}");
        Bench bench = explain(
                "--topic orders --output-topic orders.enriched --payload-file orders.json --input-key id --output-key id --broker-port "
                        + port + " --job-env PORT=" + port,
                "--job",
                SampleJob.command("fixed"));

        assertThat(explained(bench, "job-1").span()).isEqualTo("commit-seen");
    }

    @Test
    @Tag("long")
    void jobThatGoesRoundTheRelayGetsNoExplanation() throws IOException {
        String address = SharedKafka.option().strip().split(" ", -1)[1];
        String direct =
                "echo bootstrap.servers=" + address + " >direct.properties; BENCH_CLIENT_CONFIG=direct.properties ";
        Bench bench = Bench.finish(
                folder,
                1,
                "explain --out out" + BRIEFLY + SharedKafka.option(),
                "--job",
                direct + SampleJob.command("copies"));

        assertThat(bench.stderr()).contains("The relay saw the fetches of 0 of 300 inputs");
        assertThat(bench.result("job-1").explanation()).isNull();
    }

    @Test
    @Tag("long")
    void proofPrintsTheGainThatWasPredictedBesideTheOneThatWasMeasured() throws IOException {
        Bench bench = explain(
                SharedKafka.option()
                        + "--prove --rtt 40ms --consumer-property fetch.min.bytes=1000000 --consumer-property fetch.max.wait.ms=1000 --partitions 1");

        assertThat(codes(explained(bench, "client-1"))).startsWith("fetch-min-bytes");
        assertThat(bench.stdout())
                .contains("--vary consumer-property.fetch.min.bytes=1000000,1")
                .containsPattern("Predicted: a gain of .* Measured: a gain of ");
    }

    @Test
    @Tag("long")
    void runPointsToItAndItsResultIsNotPooledWithADirectOne() throws IOException {
        String options =
                "--workload pipeline --engine-property producer.linger.ms=2000 --engine-property producer.batch.size=1000000"
                        + SharedKafka.option();

        assertThat(Bench.run(folder, options + BRIEFLY).stderr()).contains("To see why, give the same options to");
        Bench.finish(folder, 0, "explain --out out --from out/client-1.json");
        assertThat(Bench.finish(folder, 0, "compare out").stdout()).contains("relay=true");
    }

    @Test
    @Tag("long")
    void loginPassesThroughTheRelayAndIsSavedNowhere() throws IOException {
        int port = Server.freePort();
        int controller = Server.freePort();
        String login =
                "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"ann\" password=\"sesame-1\"";
        Files.writeString(
                folder.resolve("server.properties"),
                String.join(
                        "\n",
                        "node.id=1",
                        "process.roles=broker,controller",
                        "log.dirs=data",
                        "controller.listener.names=CONTROLLER",
                        "controller.quorum.voters=1@127.0.0.1:" + controller,
                        "listeners=SASL_PLAINTEXT://127.0.0.1:" + port + ",CONTROLLER://127.0.0.1:" + controller,
                        "listener.security.protocol.map=SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
                        "inter.broker.listener.name=SASL_PLAINTEXT",
                        "sasl.enabled.mechanisms=PLAIN",
                        "sasl.mechanism.inter.broker.protocol=PLAIN",
                        "offsets.topic.replication.factor=1",
                        "offsets.topic.num.partitions=1",
                        "listener.name.sasl_plaintext.plain.sasl.jaas.config=" + login + " user_ann=\"sesame-1\";"));
        Files.writeString(
                folder.resolve("client.properties"),
                "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config=" + login + ";");
        String java = Text.quoted(System.getProperty("java.home") + "/bin/java")
                + " -Xmx512m -Dorg.slf4j.simpleLogger.defaultLogLevel=info -cp "
                + Text.quoted(Bench.HOME.resolve("lib/broker/*").toString());
        try (Bench broker = new Bench(
                folder,
                List.of(
                        "sh",
                        "-c",
                        java
                                + " kafka.tools.StorageTool format --cluster-id=AAAAAAAAAAAAAAAAAAAAAw --config server.properties && exec "
                                + java + " kafka.Kafka server.properties"))) {
            broker.awaitLine("Kafka Server started");
            Bench bench = explain(
                    "--workload pipeline --command-config client.properties --bootstrap-server 127.0.0.1:" + port);

            assertThat(explained(bench, "client-1").span()).isEqualTo("sent-seen");
            assertThat(bench.stdout() + bench.stderr()).doesNotContain("sesame");
            for (Path file : ReferenceIT.files(folder.resolve("out"), "")) {
                assertThat(Files.isDirectory(file) ? "" : Bench.read(file))
                        .as(file.toString())
                        .doesNotContain("sesame");
            }
        }
    }
}
