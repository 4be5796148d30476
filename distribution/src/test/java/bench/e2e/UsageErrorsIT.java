package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import bench.cli.InProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Wrong usage is one line and exit code 2, before anything starts. These run in this JVM, and one that is not refused would measure. */
@Timeout(120)
class UsageErrorsIT {
    @TempDir
    Path folder;

    /** Returns the line. */
    private String refusalOf(String line) {
        InProcess bench = InProcess.finish(folder, 2, (line + " ").replaceFirst(" ", " --out ./out "));

        assertThat(bench.stderr()).hasLineCount(1);
        assertThat(bench.stdout()).isEmpty();
        assertThat(folder.resolve("out")).doesNotExist();
        return bench.stderr();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # Options and properties
            run --framework flonk | got flonk (did you mean flink?)
            run --partitions 0 | --partitions must be at least 1, got 0
            run --partitons 3 | unknown option --partitons (did you mean --partitions?)
            run --out ./file/below | --out must be a folder that can be written
            run --payload-file ./file | file, line 2,
            run --producer-property linger.sm=5 | got linger.sm (did you mean linger.ms?)
            run --producer-property acks=2 | --producer-property was refused by Kafka
            run --topic-property retention=1 | --topic-property must be a topic setting
            run --framework spark --consumer-property enable.auto.commit=true | spark-dstream honours
            run --framework spark-realtime --parallelism 1 | --parallelism must be 3 for spark-realtime
            run --engine-property a=b | client honours
            run --framework client,share --parallelism 4 | --parallelism must be at most --partitions (3) for client
            run --framework flink --subscription consumer | --subscription must be assign for flink, got consumer
            run --subscription classic --consumer-property group.protocol=consumer | group.protocol must be left to --subscription classic
            run --subscription consumer --consumer-property session.timeout.ms=6000 | leaves to the broker
            run --framework spark --groups 2 | --groups over 1 does not go with spark-dstream
            run --job true --groups 2 | --groups does not go with --job
            run --framework share --kafka-version 4.0.1 | The broker must be 4.2 or newer for the share protocol of share, got 4.0.1
            run --subscription consumer --client-version 3.9.1 | --client-version must be 4.0 or newer for the consumer protocol
            run --kafka-version 4.0.1 --bootstrap-server 127.0.0.1:1 | --kafka-version must go with the embedded broker
            run --framework spark --client-version 4.0.1 | --client-version must be 3.9 or older for spark-dstream
            run --framework flink --workload pipeline --delivery exactly-once --client-version 4.3.0 | be 4.2 or older for flink with exactly-once
            run --framework share --parallelism 201 | --parallelism must be at most 200 for a share group
            run --framework spring --workload pipeline --engine-property producer.linger.ms=50 | it flushes after every poll
            run --framework flink --instances 2 | flink: it runs as one process
            run --subscription assign --fault add-engine@5s | nothing shares the partitions out
            run --instances 4 | --parallelism times the 4 instances must be at most --partitions (3)
            run --kafka-home ./ | --kafka-home must be an unpacked Kafka
            run --framework flink --engine-property taskmanager.memory.process.size=4g | no effect on flink: it runs in a JVM that bench starts; size that with --engine-jvm-arg
            run --framework flink --engine-property env.java.opts.all=-Xss1m | give each flag with --engine-jvm-arg
            run --framework flink --flink-cluster 127.0.0.1:1 --engine-property taskmanager.numberOfTaskSlots=9 | config.yaml
            run --framework spark --engine-property spark.driver.memory=4g | size it with --engine-jvm-arg
            run --framework spark --engine-property spark.driver.extraJavaOptions=-Xss1m | give each flag with --engine-jvm-arg
            run --framework spark --engine-property spark.executor.memory=4g | without --spark-master
            run --framework pekko --workload pipeline --delivery exactly-once --engine-property producer.max.in.flight.requests.per.connection=5 | use --delivery at-least-once
            run --framework all --workload pipeline --delivery exactly-once | --delivery exactly-once does not go with spark-dstream
            run --workload pipeline --message-size 100 | --message-size must be at least 131
            run --engine-java-home ./ | --engine-java-home must be a Java home
            run --engine-jvm-arg -Dkey.password=hunter22 | must not hold a secret
            # Explain
            explain --security sasl-ssl | TLS or Kerberos does not go with explain: its relay cannot read what is encrypted
            explain --rate-profile 1k:5s --prove | --prove runs a versus, and --rate-profile does not go with versus
            explain --job true --prove | --prove does not go with --job
            # Group protocols
            run --warmup 0s --duration 3s --consumer-property group.instance.id=a | joins no group
            run --warmup 0s --duration 3s --framework share --consumer-property group.instance.id=a | share: it has no static members
            run --warmup 0s --duration 3s --subscription classic --consumer-property group.instance.id=a/b | letters, digits
            run --warmup 0s --duration 3s --subscription consumer --consumer-property group.instance.id=a --fault kill-engine@1s | until its session
            run --warmup 0s --duration 3s --framework kstreams --subscription streams --consumer-property session.timeout.ms=6000 | group.streams
            run --warmup 0s --duration 3s --framework kstreams --subscription streams --consumer-property heartbeat.interval.ms=300 | group.streams
            run --warmup 0s --duration 3s --framework kstreams --subscription streams --engine-property num.standby.replicas=1 | would have no effect
            run --warmup 0s --duration 3s --framework kstreams --engine-property group.protocol=streams --engine-property max.warmup.replicas=1 | would have no effect
            # State and backlogs
            run --framework pekko --workload count | --workload count does not go with pekko
            run --framework spark-realtime --workload count | needs --state-store rocksdb
            run --workload count --fault kill-engine@5s | client: it keeps its state in a plain map
            run --framework flink --workload window --keys 1 | --keys must be enough to reach every partition
            run --framework share --backlog 1k | a new share group starts at the end
            # throughput
            throughput --messages 50000M --message-size 1M | to fit in
            throughput --side produce --framework flink | --side produce does not go with flink
            throughput --framework kstreams --offset-commit each | --offset-commit does not go with kstreams
            throughput --in-flight 5 | --in-flight must go with --side produce
            # versus
            versus --framework client | from 2 to 16 arms
            versus --framework client,client --forks 4 | rounds take the place of forks
            versus --vary partitions=1,2 --vary rate=1k,2k | so that a difference has one cause
            versus --framework client,client --fail-if-worse rate>5% | a schedule sets the rate itself
            versus --vary processing-time=0s,1ms | differ in what they do after the read
            versus --framework client,flink --rate sync --metric rate | use bench throughput
            versus --framework client,client --span append-read | whole milliseconds
            versus --framework client,client --precision 0.05 | such as 2%
            versus --framework client,pekko --rate-profile 20:3s | --rate-profile does not go with versus
            versus --framework client,flink --load-workers 2 --workload count | --workload count does not go with --load-workers
            # sweep
            sweep --vary partitions=6,2 --parallelism 3 | At partitions=2: --parallelism must be at most
            """)
    void wrongLineIsRefusedWithItsReason(String line, String message) throws IOException {
        Files.writeString(folder.resolve("file"), "{}\n{broken\n");

        assertThat(refusalOf(line)).contains(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--framework share", "--subscription classic", "--groups 2"})
    void throughputRefusesWhatItCouldNotCount(String options) {
        assertThat(refusalOf("throughput " + options)).contains("does not go with throughput", "use bench capacity");
    }

    private void packEngine(String descriptor) throws IOException {
        Jars.pack(
                folder.resolve("mine/mine.jar"),
                FaultyEngine.class,
                Map.of("META-INF/bench/engines.properties", descriptor));
    }

    @ParameterizedTest
    @CsvSource({"environment=FOO, be NAME=value pairs", "libraries=clinet, be among client", "class=, name the class"})
    void wrongDescriptorIsRefused(String line, String message) throws IOException {
        packEngine("names=mine\nclass=Mine\n" + line);

        assertThat(refusalOf("run --engine-dir ./mine --framework mine")).contains(message);
    }

    @Test
    void usersEngineKeepsANameThatABundledOneHasSinceTaken() throws IOException {
        packEngine("names=spring\nclass=bench.e2e.FaultyEngine\nlibraries=client\n");

        assertThat(refusalOf("run --engine-dir ./mine --framework spring --subscription classic"))
                .contains("spring, which offers no choice");
    }
}
