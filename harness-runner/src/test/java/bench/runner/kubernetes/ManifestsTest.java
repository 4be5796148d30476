package bench.runner.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.core.Subcommand;
import bench.core.UsageError;
import bench.core.io.YamlTree;
import bench.core.spec.RunSpec;
import bench.core.spec.WorkerSpec;
import bench.runner.plan.Planned;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestsTest {
    @TempDir
    Path folder;

    private WorkerSpec with(String template) throws IOException {
        return RunSpec.of(Planned.scenario(
                        Subcommand.RUN,
                        "kubernetes=c image=registry/bench bootstrap-server=kafka:9092 load-workers=12 instances=3 pod-template="
                                + Files.writeString(folder.resolve("pod.yaml"), template)))
                .workers()
                .orElseThrow();
    }

    @Test
    void everyJobHasOurLabelsADeadlineAndTheUsersTemplate() throws IOException {
        List<Job> jobs = Manifests.of(with(Files.readString(Path.of("../kubernetes/pod-template.yaml"))), "ab12");

        assertThat(jobs)
                .extracting(
                        job -> job.getMetadata().getName() + " " + job.getSpec().getParallelism())
                .containsExactly("bench-ab12-admin 1", "bench-ab12-load 12", "bench-ab12-reader 3");
        assertThat(jobs).allSatisfy(job -> {
            PodTemplateSpec pod = job.getSpec().getTemplate();
            assertThat(List.of(job.getMetadata(), pod.getMetadata()))
                    .allMatch(meta -> meta.getLabels().get("bench/fork").equals("ab12"));
            assertThat(job.getSpec().getActiveDeadlineSeconds()).isPositive();
            assertThat(pod.getSpec().getTopologySpreadConstraints()).hasSize(1);
            assertThat(pod.getSpec().getTolerations().get(0).getKey()).isEqualTo("dedicated");
            assertThat(pod.getSpec().getContainers().get(0).getImage()).isEqualTo("registry/bench");
            assertThat(pod.getSpec().getContainers().get(0).getResources().getRequests())
                    .containsEntry("cpu", new Quantity("2"));
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {kind: Deployment, spec: {}}                                                  | be a Pod or a PodTemplate, got Deployment
        {tolerations: []}                                                             | got tolerations at the top
        {spec: {containers: [{name: a}, {name: b}]}}                                  | have one container
        {spec: {containers: [{command: [sh]}]}}                                       | to bench, got command
        {spec: {containers: [{env: [{name: DB_PASSWORD, value: hunter22}]}]}}         | hold no secret
        {spec: {containers: [{env: [{name: OPTS, value: -Dx.password=hunter22}]}]}}   | hold no secret
        {spec: {tolerations: hunter22}}                                               | wrong kind in spec.tolerations
        {metadata: {namespace: other}}                                                | no other namespace
        {spec: {}, spec: {}}                                                          | spec is given twice
        &a {spec: *a}                                                                 | in 50 levels
        """)
    void wrongTemplateIsRefusedWithoutItsValues(String template, String message) {
        assertThatThrownBy(() -> PodTemplate.ofWorkers(with(template).pods().orElseThrow()))
                .isInstanceOf(UsageError.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter22");
    }

    @Test
    void shippedRolesGrantWhatIsCheckedAndNoMore() {
        assertThat(grantedBy("role.yaml")).isEqualTo(ApiServer.RIGHTS);
        assertThat(grantedBy("job-role.yaml")).isEqualTo(ApiServer.JOB_RIGHTS);
    }

    private static List<String> grantedBy(String file) {
        List<String> granted = new ArrayList<>();
        for (JsonNode rule : YamlTree.read(Path.of("../kubernetes", file)).path("rules")) {
            rule.path("verbs")
                    .forEach(verb -> granted.add(rule.at("/apiGroups/0").asText() + " "
                            + rule.at("/resources/0").asText() + " " + verb.asText()));
        }

        return granted;
    }
}
