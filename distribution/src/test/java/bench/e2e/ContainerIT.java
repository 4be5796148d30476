package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.DockerClientFactory;

/** The smoke test on Testcontainers. BENCH_KAFKA_IMAGE replaces the pinned image. */
class ContainerIT {
    @Test
    void everyMessageIsReadOnceFromAContainer(@TempDir Path folder) throws IOException {
        Tools.need("a running Docker engine", DockerClientFactory.instance().isDockerAvailable());
        String image = System.getenv("BENCH_KAFKA_IMAGE");
        Saved result = Bench.run(
                        folder,
                        "--kafka testcontainers --warmup 1s --messages 3000 --broker-property num.io.threads=3"
                                + (image == null ? "" : " --kafka-image " + image))
                .result("client-1");
        assertThat(result.counts()).extracting("read", "missing", "duplicate").containsExactly(3000L, 0L, 0L);
        assertThat(result.spans()).containsKey("append-read").doesNotContainKey("commit-read");
        assertThat(DockerClientFactory.instance()
                        .client()
                        .listContainersCmd()
                        .withShowAll(true)
                        .withAncestorFilter(List.of((String) result.scenario().get("kafkaImage")))
                        .exec())
                .noneMatch(container -> container.getLabels().containsKey("org.testcontainers"));
    }
}
