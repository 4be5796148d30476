package bench.runner.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.core.Subcommand;
import bench.core.UsageError;
import bench.core.spec.WorkerSpec;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerSettingsTest {
    private static final String CLUSTER = "kubernetes=c image=i bootstrap-server=k:1 ";

    private static Plan resolved(Subcommand command, String line) {
        return Planned.one(command, line.replace("CLUSTER ", CLUSTER));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        RUN        | load-workers=2 raw=true                       | --raw does not go with --load-workers: workers send no samples
        RUN        | CLUSTER workload=count                        | --workload count does not go with --kubernetes
            RUN        | CLUSTER job=true                              | give --job-image
            RUN        | load-workers=2 job=true workload=read         | its lines would all come to this machine
            RUN        | load-workers=2 job=true via=a                 | --via does not go with
            RUN        | load-workers=2 job=true expect=due-read.p99<1s | seen by its outputs
            RUN        | CLUSTER workload=pipeline expect=due-read.p99<1s | use due-seen or append-seen
            RUN        | load-workers=2 fault=kill-broker@1s           | use --workload pipeline
            RUN        | CLUSTER workload=pipeline fault=kill-engine@1s | its reader would be lost
            RUN        | CLUSTER job-image=a payload-schema=a.avsc     | must go with --schema-registry
            RUN        | CLUSTER job-image=a topic=in                  | must go with an existing --output-topic
            RUN        | job-image=a job-pod-template=pod.yaml         | --job-pod-template must go with
            RUN        | deployed=a topic=in output-topic=out          | --deployed must go with an existing --topic
            RUN        | CLUSTER deployed=a topic=in output-topic=out instances=2 | bench does not start it
            RUN        | CLUSTER deployed=a topic=in output-topic=out fault=restart-engine@1s | bench leaves it alone
            RUN        | CLUSTER deployed=a/b topic=in output-topic=out | --deployed must be a name
        RUN        | load-workers=2 expect=commit-read.p99<1s      | workers send no samples that could be joined
        RUN        | load-workers=2 expect=sent-read.p99<1s        | use due-read or append-read
        RUN        | load-workers=17                               | --load-workers must be at most 16 on one machine
        RUN        | instances=17                                  | --instances must be at most 16 on one machine
        RUN        | CLUSTER load-workers=200 partitions=2000      | must be at most 250,000
        RUN        | kubernetes=c image=i                          | --kubernetes must go with --bootstrap-server
        RUN        | kubernetes=c bootstrap-server=k:1             | --kubernetes must go with --image
        RUN        | namespace=perf                                | --namespace must go with --kubernetes
        RUN        | CLUSTER client-version=4.0.1                  | have only what is in --image
        THROUGHPUT | load-workers=2                                | --load-workers does not go with throughput
        OBSERVE    | kubernetes=c                                  | --kubernetes does not go with observe
        """)
    void whatWorkersCannotDoIsRefusedWithTheReason(Subcommand command, String line, String message) {
        assertThatThrownBy(() -> resolved(command, line))
                .isInstanceOf(UsageError.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"instances=2,3", "instances=6,6", "instances=6 partitions=8,8"})
    void partitionsThatWereNotGivenAreEnoughForTheInstances(String line, int partitions) {
        assertThat(resolved(Subcommand.RUN, "CLUSTER " + line).spec().topics().partitions())
                .isEqualTo(partitions);
    }

    @Test
    void deadlineOutlastsTheLongestFork() {
        WorkerSpec workers = resolved(Subcommand.RUN, "CLUSTER instances=40 partitions=80 duration=1h rate=5M")
                .spec()
                .workers()
                .orElseThrow();

        assertThat(workers.loadWorkers()).isEqualTo(1);
        assertThat(workers.pods().orElseThrow().deadline()).isBetween(Duration.ofMinutes(125), Duration.ofHours(3));
    }
}
