package bench.runner.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.core.spec.RunSpec;
import bench.runner.kafka.ClientFiles;
import bench.runner.plan.Planned;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobManifestsTest {
    @TempDir
    Path folder;

    @Test
    void podKeepsTheUsersTemplateAndHasEveryVariableFromItsSecret() throws IOException {
        Path template = Files.writeString(folder.resolve("job.yaml"), """
                metadata: {labels: {team: shop, bench/fork: theirs}}
                spec:
                  terminationGracePeriodSeconds: 600
                  containers:
                    - name: enrich
                      args: [--fast]
                      env: [{name: IN, value: $(BENCH_INPUT_TOPIC)}, {name: DB_URL, value: old}]
                    - {name: cache, image: redis}
                """);
        RunSpec spec = Planned.run(
                        "kubernetes=c image=b bootstrap-server=k:1 job-image=shop/enrich:2 job-env=DB_URL=pg://me:hunter22@db job-pod-template="
                                + template)
                .spec();

        Pod pod = JobManifests.example(spec, "ab12");

        Container job = pod.getSpec().getContainers().get(0);
        assertThat(pod.getMetadata().getLabels()).containsEntry("team", "shop").containsEntry("bench/fork", "ab12");
        assertThat(pod.getSpec().getContainers())
                .extracting(Container::getImage)
                .containsExactly("shop/enrich:2", "redis");
        assertThat(pod.getSpec().getTerminationGracePeriodSeconds()).isEqualTo(3);
        assertThat(job.getArgs()).containsExactly("--fast");
        assertThat(job.getEnv())
                .extracting(EnvVar::getName)
                .doesNotHaveDuplicates()
                .contains("BENCH_OUTPUT_TOPIC", "BENCH_CLIENT_CONFIG")
                .endsWith("DB_URL", "IN");
        assertThat(job.getEnv())
                .filteredOn(variable -> variable.getValue() != null)
                .extracting(EnvVar::getName)
                .containsExactly("IN");
        assertThat(Manifests.yaml(spec)).doesNotContain("hunter22", "-reader").contains("-admin", "-load", "-job-1");
    }

    @Test
    void clientFilesNameEachOtherInThePodsFolder() throws IOException {
        Path store = Files.writeString(folder.resolve("ca.pem"), "a certificate");

        Map<String, byte[]> files = ClientFiles.forFolder(
                Map.of(
                        "ssl.truststore.location",
                        store.toString(),
                        "ssl.truststore.type",
                        "PEM",
                        "ssl.keystore.key",
                        "-----BEGIN PRIVATE KEY----- AAAA -----END PRIVATE KEY-----"),
                "/etc/bench");

        assertThat(files)
                .containsOnlyKeys(
                        "client.properties",
                        "librdkafka.properties",
                        "ssl.truststore.location",
                        "ssl.keystore.key.pem");
        assertThat(files.get("ssl.truststore.location")).asString(UTF_8).isEqualTo("a certificate");
        assertThat(files.get("client.properties"))
                .asString(UTF_8)
                .contains("ssl.truststore.location=/etc/bench/ssl.truststore.location");
        assertThat(files.get("librdkafka.properties"))
                .asString(UTF_8)
                .contains(
                        "ssl.ca.location=/etc/bench/ssl.truststore.location",
                        "ssl.key.location=/etc/bench/ssl.keystore.key.pem");
    }

    @Test
    void secretAmongTheArgumentsIsRefused() throws IOException {
        Path template = Files.writeString(
                folder.resolve("job.yaml"), "spec: {containers: [{args: [--db-password, hunter22]}]}");

        assertThatThrownBy(() -> Planned.run(
                        "kubernetes=c image=b bootstrap-server=k:1 job-image=a job-pod-template=" + template))
                .hasMessageContaining("hold no secret")
                .hasMessageNotContaining("hunter22");
    }
}
