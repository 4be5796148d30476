package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.Answers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.DockerClientFactory;

/** A broker and a job in containers. BENCH_KAFKA_IMAGE replaces the pinned image. */
@Tag("long")
class ContainerIT {
    private static final String SCRIPT = """
            "$0" run --out out --kafka testcontainers --warmup 1s --messages 3000 --broker-property num.io.threads=3 \
              ${BENCH_KAFKA_IMAGE:+--kafka-image "$BENCH_KAFKA_IMAGE"} &&
              docker ps --all --filter label=org.testcontainers --format '{{.Image}}' >containers
            """;

    /** The image runs as nobody. Each way to start it is measured once, and once ended by SIGKILL. */
    private static final String JOB_SCRIPT = """
        set -e
        image=bench-enrich:$$
        tar -C "$1" -c enrich | docker import --change 'ENTRYPOINT ["/enrich"]' --change 'USER 65534' - "$image"
        trap 'docker rmi -f "$image"' EXIT
        cat >compose.yaml <<END
        services:
          enrich:
            image: $image
            network_mode: host
            environment: [BENCH_BOOTSTRAP_SERVERS, BENCH_INPUT_TOPIC, BENCH_OUTPUT_TOPIC, BENCH_GROUP_ID]
            volumes: [state:/state]
        volumes: {state: {}}
        END
        compose="compose:${BENCH_COMPOSE:-docker compose} up"
        left() { docker ps --all --quiet --filter "ancestor=$image"; docker volume ls --quiet --filter name=bench-; }
        "$0" run --out out --warmup 1s --rate 500 --messages 1500 --payload-file "$2" --job-image "$image" --job "$compose"
        left >left
        for job in "--job-image=$image" "--job=$compose"; do
          "$0" run --out killed --payload-file "$2" "$job" 2>log &
          timeout 100 sh -c 'until grep -q "warming up" log; do sleep 0.2; done'
          left | grep -q .
          kill -9 $!
          for _ in $(seq 100); do [ -n "$(left)$(ls tmp | grep bench-)" ] || break; sleep 0.3; done
          left >>left
          rm log
        done
        """;

    private static List<String> withDocker(String script, String... arguments) {
        Tools.find("docker");
        List<String> command = new ArrayList<>(
                List.of("sh", "-c", script, Bench.HOME.resolve("bin/bench").toString()));
        command.addAll(List.of(arguments));
        if ("true".equals(System.getenv("BENCH_PRIVATE_DOCKER"))) {
            command.add(0, Bench.CHECKOUT.resolve(".ci/with-docker").toString());
        } else {
            Tools.need("a running Docker engine", DockerClientFactory.instance().isDockerAvailable());
        }

        return command;
    }

    @Test
    void jobInAContainerIsMeasuredAndLeavesNothingEvenAfterSigkill(@TempDir Path folder) throws IOException {
        Path built = Bench.CHECKOUT.resolve("examples/go/target");
        Tools.need("examples/go/target, from examples/build", Files.exists(built));

        try (Bench bench = new Bench(
                folder,
                withDocker(
                        JOB_SCRIPT,
                        built.toString(),
                        Bench.CHECKOUT.resolve("examples/orders.json").toString()))) {
            bench.ends(0);
            for (Saved result : List.of(bench.result("image-1"), bench.result("compose-1"))) {
                assertThat(result.answers()).isEqualTo(new Answers(1500, 0));
                // Docker's client alone takes no time for a message.
                assertThat(result.jvms().get("engine").cpuPerMessage()).isGreaterThan(0.015);
            }
            assertThat(folder.resolve("left")).isEmptyFile();
        }
    }

    @Test
    void everyMessageIsReadOnceFromAContainer(@TempDir Path folder) throws IOException {
        try (Bench bench = new Bench(folder, withDocker(SCRIPT))) {
            Saved result = bench.exits(0).result("client-1");

            assertThat(result.counts())
                    .extracting("read", "missing", "duplicate")
                    .containsExactly(3000L, 0L, 0L);
            assertThat(result.spans()).containsKey("append-read").doesNotContainKey("commit-read");
            assertThat(folder.resolve("containers")).content().doesNotContain((String)
                    result.scenario().get("kafkaImage"));
        }
    }
}
