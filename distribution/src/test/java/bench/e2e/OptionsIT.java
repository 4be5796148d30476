package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.Interval;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--framework flonk | got flonk (did you mean flink?)",
                "--partitions 0 | --partitions must be at least 1, got 0",
                "--partitons 3 | unknown option --partitons (did you mean --partitions?)",
                "--out file/below | --out must be a folder that can be written",
                "--payload-file file | --payload-file file, line 2,",
                "--producer-property linger.sm=5 | got linger.sm (did you mean linger.ms?)",
                "--producer-property acks=2 | --producer-property was refused by Kafka",
                "--topic-property retention=1 | --topic-property must be a topic setting",
                "--framework spark --consumer-property enable.auto.commit=true | spark-dstream honours",
                "--framework spark-realtime --parallelism 1 | --parallelism must be 3 for spark-realtime",
                "--engine-property a=b | client honours",
                "--framework client,share --parallelism 4 | --parallelism must be at most --partitions (3) for client",
                "--framework flink --subscription consumer | --subscription must be assign for flink, got consumer",
                "--subscription classic --consumer-property group.protocol=consumer | group.protocol must be left to --subscription classic",
                "--subscription consumer --consumer-property session.timeout.ms=6000 | leaves to the broker",
                "--framework spark --groups 2 | --groups must be 1 for spark-dstream",
                "--job true --groups 2 | --groups does not go with --job",
                "--framework share --kafka-version 4.0.1 | The broker must be 4.2 or newer for the share protocol of share, got 4.0.1",
                "--subscription consumer --client-version 3.9.1 | --client-version must be 4.0 or newer for the consumer protocol",
                "--kafka-version 4.0.1 --bootstrap-server 127.0.0.1:1 | --kafka-version must go with the embedded broker",
                "--framework spark --client-version 4.0.1 | --client-version must be 3.9 or older for spark-dstream",
                "--framework flink --workload pipeline --delivery exactly-once --client-version 4.3.0 | be 4.2 or older for flink with exactly-once",
                "--framework share --parallelism 201 | --parallelism must be at most 200 for a share group",
                "--framework spring --workload pipeline --engine-property producer.linger.ms=50 | it flushes after every poll",
                "--framework flink --instances 2 | flink, which runs as one process",
                "--subscription assign --fault add-engine@5s | only a group can share the partitions out",
                "--instances 4 | --parallelism times the 4 instances must be at most --partitions (3)",
                "--kafka-home . | --kafka-home must be an unpacked Kafka",
                "--framework flink --engine-property taskmanager.memory.process.size=4g | no effect on flink: it runs in a JVM that bench starts; size that with --engine-jvm-arg",
                "--framework flink --engine-property env.java.opts.all=-Xss1m | give each flag with --engine-jvm-arg",
                "--framework flink --flink-cluster 127.0.0.1:1 --engine-property taskmanager.numberOfTaskSlots=9 | config.yaml",
                "--framework spark --engine-property spark.driver.memory=4g | size it with --engine-jvm-arg",
                "--framework spark --engine-property spark.driver.extraJavaOptions=-Xss1m | give each flag with --engine-jvm-arg",
                "--framework spark --engine-property spark.executor.memory=4g | without --spark-master",
                "--framework pekko --workload pipeline --delivery exactly-once --engine-property producer.max.in.flight.requests.per.connection=5 | use --delivery at-least-once",
                "--framework all --workload pipeline --delivery exactly-once | --delivery must be one that spark-dstream offers, got exactly-once",
                "--workload pipeline --message-size 100 | --message-size must be at least 131",
                "--engine-java-home . | --engine-java-home must be a Java home",
                "--engine-jvm-arg -Dkey.password=hunter22 | must not hold a secret"
            })
    void wrongOptionIsOneLineBeforeAnythingStarts(String options, String message) throws IOException {
        Files.writeString(folder.resolve("file"), "{}\n{broken\n");
        Bench bench = Bench.finish(folder, 2, "run " + options);
        assertThat(bench.stderr()).hasLineCount(1).contains(message);
        assertThat(bench.stdout()).isEmpty();
        assertThat(folder.resolve("results")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--broker-property no.such=1", "--framework flink --engine-property no.such=1"})
    void settingThatOnlyAChildCanJudgeIsRefusedToo(String options) throws IOException {
        assertThat(Bench.finish(folder, 2, "run " + options).stderr()).contains("got no.such");
    }

    @Test
    void syncProducersWaitForEachAckAndSendTheUsersDocuments() throws IOException {
        Files.writeString(folder.resolve("docs"), "{\"seq\":\"mine\",\"a\":[1,{}]}\n");
        Bench bench = Bench.run(
                folder,
                "--rate sync --messages 600 --warmup 0s --raw --payload-file docs --key-size 4 --parallelism 2 --forks 2 --jfr");
        assertThat(bench.result("client-2").spans()).doesNotContainKeys("due-read", "due-sent");
        List<String[]> rows = Files.readAllLines(folder.resolve("out/client-2.csv")).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .toList();
        assertThat(rows.stream().flatMap(row -> Stream.of(row[4], row[7])).map(Long::valueOf))
                .as("sent, ack, sent, ack")
                .hasSize(1200)
                .isSorted();
        assertThat(jdk.jfr.consumer.RecordingFile.readAllEvents(folder.resolve("out/client-1.jfr")))
                .isNotEmpty()
                .noneMatch(event -> event.getEventType().getName().equals("jdk.InitialEnvironmentVariable"));
    }

    @Test
    void unthrottledProducersShareThePartitionsEqually() throws IOException {
        Saved result = Bench.run(
                        folder,
                        "--rate max --messages 100k --warmup 0s --producers 4 --partitions 4 --producer-property acks=0")
                .result("client-1");
        assertThat(result.counts().perPartition()).containsExactly(25_000L, 25_000L, 25_000L, 25_000L);
        assertThat(result.spans()).doesNotContainKey("sent-ack");
    }

    @Test
    void strictFailsASuspectRun() throws IOException {
        Saved result = Bench.finish(
                        folder, 1, "run --out out --strict --max-warmup 1s --messages 500 --arrivals poisson")
                .result("client-1");
        assertThat(result.verdict().summary()).startsWith("suspect").contains("unsettled", "few-samples");
        assertThat(result.warmup().settled()).isFalse();
        assertThat(result.intervals())
                .extracting(Interval::phase)
                .startsWith("warmup")
                .endsWith("measure");
    }
}
