package bench.core.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.core.UsageError;
import bench.core.setting.Options;
import bench.core.setting.SubjectSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OmbTest {
    private static final String WORKLOAD = """
            name: clicks
            topics: 1
            partitionsPerTopic: 8
            messageSize: 300
            payloadFile: "payload/300b.data"
            subscriptionsPerTopic: 2
            consumerPerSubscription: 4
            producersPerTopic: 3
            producerRate: 12_000
            consumerBacklogSizeGB: 0
            testDurationMinutes: 2
            """;

    private static final String DRIVER = """
            name: Kafka
            driverClass: io.openmessaging.benchmark.driver.kafka.KafkaBenchmarkDriver
            replicationFactor: 2
            topicConfig: |
              min.insync.replicas=2
            commonConfig: |
              bootstrap.servers=127.0.0.1:19092
              request.timeout.ms=9000
              default.api.timeout.ms=8000
            producerConfig: |
              acks=all
              request.timeout.ms=7000
            consumerConfig: |
              auto.offset.reset=earliest
            """;

    @TempDir
    Path folder;

    private final List<String> warnings = new ArrayList<>();

    private Map<String, Object> read(String workload, String driver, Map<String, List<String>> line)
            throws IOException {
        Options typed = Options.of(line);
        Options ofDriver = OmbDriver.read(
                Files.writeString(folder.resolve("d.yaml"), driver),
                typed,
                (client, key) ->
                        !key.equals("default.api.timeout.ms") || client.equals(SubjectSettings.CONSUMER_PROPERTY),
                warnings::add);
        return ScenarioFile.read(
                        Files.writeString(folder.resolve("w.yaml"), workload),
                        found -> found.matrix(ofDriver, typed, warnings::add))
                .under(null, typed, List.of())
                .scenarios()
                .get(0)
                .toJson();
    }

    @Test
    void workloadAndDriverBecomeOneScenario() throws IOException {
        assertThat(read(WORKLOAD, DRIVER, Map.of()))
                .containsAllEntriesOf(Map.of(
                        "partitions",
                        8,
                        "messageSize",
                        300,
                        "groups",
                        2,
                        "parallelism",
                        4,
                        "producers",
                        3,
                        "rate",
                        12_000L,
                        "duration",
                        "120s",
                        "warmup",
                        "60s"))
                .containsAllEntriesOf(Map.of(
                        "replicas",
                        2,
                        "bootstrapServer",
                        "127.0.0.1:19092",
                        "topicProperty",
                        Map.of("min.insync.replicas", "2"),
                        "producerProperty",
                        Map.of("acks", "all", "request.timeout.ms", "7000"),
                        "consumerProperty",
                        Map.of("request.timeout.ms", "9000", "default.api.timeout.ms", "8000")));
        assertThat(warnings).singleElement().asString().endsWith("not used: auto.offset.reset");
    }

    @Test
    void keyWithSeveralValuesIsRefusedByName() {

        assertThatThrownBy(() -> read(WORKLOAD + "phases: [1, 2]\n", DRIVER, Map.of()))
                .hasMessageContaining("cannot honour the key phases");
    }

    @Test
    void randomKeysChooseThePartition() throws IOException {
        assertThat(read(WORKLOAD + "keyDistributor: RANDOM_NANO\n", DRIVER, Map.of()))
                .containsAllEntriesOf(Map.of("keyDistribution", "uniform", "keys", 10_000, "keySize", 10));
    }

    @Test
    void commandLineChoosesTheClusterAndTheRate() throws IOException {
        assertThat(read(
                        WORKLOAD.replace("12_000", "0"),
                        DRIVER,
                        Map.of("kafka", List.of("embedded"), "rate", List.of("50"))))
                .containsEntry("rate", 50L)
                .containsEntry("brokerCount", 2)
                .doesNotContainKey("bootstrapServer");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "topics: 1 | topics: 1251 | w.yaml: topics times partitionsPerTopic must be from 1 to 10,000",
                "name: clicks | keyDistributor: KEY_ROUND_ROBIN | keyDistributor must be NO_KEY or",
                "300 | 010 | messageSize must be a whole number, got 010",
                "300 | 10 | messageSize must be at least 64",
                "testDurationMinutes: 2 | '' | testDurationMinutes must be a whole number, got no such key",
                "payloadFile | payloadFil | the key payloadFil (did you mean payloadFile?)",
                "acks=all | compression.type=lz4 | cannot honour payloadFile under compression",
                "acks=all | sasl.jaas.config=hunter22 | d.yaml: bench takes sasl.jaas.config and the other",
                "kafka.KafkaBenchmarkDriver | pulsar.PulsarBenchmarkDriver | driverClass must be"
            })
    void keyThatCannotBeHonouredIsRefusedByName(String from, String to, String words) {
        assertThatThrownBy(() -> read(WORKLOAD.replace(from, to), DRIVER.replace(from, to), Map.of()))
                .isInstanceOf(UsageError.class)
                .hasMessageContaining(words)
                .hasMessageNotContaining("hunter22");
    }

    @Test
    void clientsOfEachTopicAddUp() throws IOException {
        assertThat(read(WORKLOAD.replace("topics: 1", "topics: 30"), DRIVER, Map.of()))
                .containsAllEntriesOf(Map.of("topics", 30, "producers", 90, "parallelism", 100));
        assertThat(warnings).anyMatch(warning -> warning.contains("100 clients share the work of 120"));
    }

    @Test
    void rateOfZeroIsASearchAndABacklogIsInMessages() throws IOException {
        assertThat(read(WORKLOAD.replace("12_000", "0"), DRIVER, Map.of()))
                .containsEntry("hold", "120s")
                .containsKeys("expect", "maxRate");
        assertThat(read(WORKLOAD.replace("GB: 0", "GB: 1").replace("300\n", "1024\n"), DRIVER, Map.of()))
                .containsEntry("backlog", 524_288);
        assertThat(read(WORKLOAD.replace("GB: 0", "GB: 100"), DRIVER, Map.of())).containsEntry("backlog", 1_000_000);
        assertThat(warnings).anyMatch(warning -> warning.contains("178,956,970 messages is cut to 1,000,000"));
    }

    @Test
    void eachRangeOfSizesGivesItsMiddle() throws IOException {
        assertThat(read(WORKLOAD + "messageSizeDistribution:\n  0-99: 1\n  \"1KB-4KB\": 3\n", DRIVER, Map.of()))
                .containsEntry("messageSizes", "64:1 2560:3")
                .doesNotContainKey("messageSize");
    }
}
