package bench.runner.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.core.Subcommand;
import bench.core.UsageError;
import bench.core.value.UsersJob;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobSettingsTest {
    private static List<Plan> resolve(String options) {
        return Planned.all(Subcommand.RUN, (options.startsWith("job=") ? "" : "job=./enrich ") + options);
    }

    @Test
    void onlyAWordBeforeTheFirstColonIsAName() {
        assertThat(UsersJob.LIST.parse("--job", List.of("v1.2: ./old -p a:b", "uvicorn app:main", "./new")))
                .containsExactly(
                        new UsersJob("v1.2", "./old -p a:b", UsersJob.Kind.COMMAND),
                        new UsersJob("job", "uvicorn app:main", UsersJob.Kind.COMMAND),
                        new UsersJob("job2", "./new", UsersJob.Kind.COMMAND));
        assertThatThrownBy(() -> UsersJob.LIST.parse("--job", List.of("a:x", "A:y")))
                .hasMessageContaining("a name of its own");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "job=main: | must have a command",
                "processing-time=1ms | --processing-time does not go with --job",
                "consumer-property=fetch.min.bytes=9 | --consumer-property does not go with --job",
                "key-size=8 | --key-size does not go with --job",
                "workload=read outputs=some | --outputs does not go with a --job that only reads",
                "workload=read producer-property=acks=0 | acks=0 does not go",
                "expect=due-read.p99<5ms | a --job is seen by its outputs",
                "job-env=TOPIC= | single quotes",
                "job-env=TOPIC=$BENCH_INPUT_TOPIK | did you mean BENCH_INPUT_TOPIC",
                "job-env=kafka.topic=x | letters, digits and underscores",
                "job-env=other:A=b | a job that this command runs",
                "payload-topic=orders | --payload-server, --payload-config or --bootstrap-server",
                "broker-port=9092 bootstrap-server=k:1 | --broker-port must go with the embedded broker"
            })
    void whatCouldNotReachTheJobIsRefused(String options, String message) {
        assertThatThrownBy(() -> resolve(options))
                .isInstanceOf(UsageError.class)
                .hasMessageContaining(message);
    }
}
