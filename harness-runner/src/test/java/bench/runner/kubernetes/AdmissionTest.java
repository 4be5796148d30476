package bench.runner.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.Finding;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
    private static PodSpec pod(String limits, String more) {
        return new KubernetesSerialization()
                .unmarshal(
                        "containers:\n- {name: bench, resources: {requests: {cpu: 100m}, limits: " + limits + "}}\n"
                                + more,
                        PodSpec.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {}       | {cpu: 2}    | ''                                                       | a CPU limit of 2,
        {cpu: 2} | {cpu: 500m} | ''                                                       | a CPU limit of 500m
        {cpu: 2} | {cpu: 2}    | resources: {limits: {cpu: 1}}                            | a CPU limit of 1,
        {}       | {}          | - {name: linkerd-proxy}                                  | the sidecar linkerd-proxy
        {}       | {}          | initContainers: [{name: envoy, restartPolicy: Always}]   | the sidecar envoy
        """)
    void limitOrSidecarThatNobodyAskedForIsAFinding(String asked, String made, String more, String message) {
        assertThat(new Admission(pod(asked, ""), pod(made, more)).findings("the job's", "--job-pod-template"))
                .extracting(Finding::message)
                .singleElement()
                .asString()
                .contains(message);
    }

    @Test
    void whatTheTemplateAskedForIsOnlyRecorded() {
        String sidecar = "initContainers:\n- {name: tunnel, restartPolicy: Always}\n";
        Admission admission = new Admission(
                pod("{cpu: 1.5}", sidecar), pod("{cpu: 1500m, memory: 4Gi}", sidecar + "- {name: runs-before}"));

        assertThat(admission.findings("the job's", "--job-pod-template")).isEmpty();
        assertThat(admission.facts())
                .isEqualTo(Map.of(
                        "requests.cpu", "100m", "limits.cpu", "1500m", "limits.memory", "4Gi", "sidecars", "tunnel"));
    }
}
