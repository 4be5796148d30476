package bench.runner.kubernetes;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import bench.core.spec.RunSpec;
import bench.core.spec.WorkerSpec;
import bench.runner.worker.Role;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The Jobs of one fork, one for each role. They hold none of the scenario's settings, which each worker gets on its standard input. */
public final class Manifests {
    static final String FORK = "bench/fork";
    static final String ROLE = "bench/role";
    static final String CONTAINER = "bench";
    /** How long a Job that has ended is kept, if the coordinator is no longer there to remove it. */
    private static final int KEPT_SECONDS = 15;

    /** That of the load workers owns the pods of the user's job, which must be gone before the admin worker cleans up. */
    private static final int OWNER_KEPT_SECONDS = 4;

    private Manifests() {}

    static String newId() {
        return HexFormat.of().toHexDigits(new SecureRandom().nextInt());
    }

    /** For a dry run. Of the pods of the user's job it has the first, without its Secret. */
    public static String yaml(RunSpec spec) {
        String id = newId();
        Stream<HasMetadata> job = spec.runsJobPods() ? Stream.of(JobManifests.example(spec, id)) : Stream.empty();
        return Stream.concat(of(spec.workers().orElseThrow(), id).stream(), job)
                .map(new KubernetesSerialization()::asYaml)
                .collect(joining());
    }

    static List<Job> of(WorkerSpec workers, String id) {
        PodTemplateSpec template = PodTemplate.ofWorkers(workers.pods().orElseThrow());
        return Stream.of(Role.values())
                .filter(role -> role.count(workers) > 0)
                .map(role -> job(workers, id, role, template))
                .toList();
    }

    static String nameOf(String id, Role role) {
        return "bench-" + id + "-" + role.word();
    }

    static Map<String, String> labels(String id, String role) {
        return new TreeMap<>(Map.of("app.kubernetes.io/managed-by", "bench", FORK, id, ROLE, role));
    }

    private static Job job(WorkerSpec workers, String id, Role role, PodTemplateSpec template) {
        Map<String, String> labels = labels(id, role.word());
        WorkerSpec.Pods pods = workers.pods().orElseThrow();
        ObjectMeta given = requireNonNullElse(template.getMetadata(), new ObjectMeta());
        return new JobBuilder()
                .withNewMetadata()
                .withName(nameOf(id, role))
                .withNamespace(pods.namespace().orElse(null))
                .withLabels(labels)
                .endMetadata()
                .withNewSpec()
                .withCompletionMode("Indexed")
                .withCompletions(role.count(workers))
                .withParallelism(role.count(workers))
                // A lost worker is not replaced, and the others are left to the coordinator, which has yet to learn the
                // reason.
                .withBackoffLimitPerIndex(0)
                .withActiveDeadlineSeconds(pods.deadline().toSeconds())
                .withTtlSecondsAfterFinished(
                        role == Role.LOAD && workers.readers() == 0 ? OWNER_KEPT_SECONDS : KEPT_SECONDS)
                .withNewTemplate()
                .withNewMetadata()
                .withAnnotations(given.getAnnotations())
                .addToLabels(given.getLabels())
                .addToLabels(labels)
                .endMetadata()
                .withSpec(pod(pods.image(), id, role, requireNonNullElse(template.getSpec(), new PodSpec())))
                .endTemplate()
                .endSpec()
                .build();
    }

    /** The defaults pass the restricted Pod Security Standard. */
    private static PodSpec pod(String image, String id, Role role, PodSpec given) {
        PodSpecBuilder pod = new PodSpecBuilder(given)
                .withRestartPolicy("Never")
                .withContainers(container(
                        image, role, given.getContainers().stream().findFirst().orElseGet(Container::new)))
                .withAutomountServiceAccountToken(requireNonNullElse(given.getAutomountServiceAccountToken(), false))
                .withEnableServiceLinks(requireNonNullElse(given.getEnableServiceLinks(), false));
        return spread(pod, Map.of(FORK, id));
    }

    /** Over the nodes, among the pods with these labels, unless the template says how. */
    static PodSpec spread(PodSpecBuilder pod, Map<String, String> among) {
        if (!pod.hasTopologySpreadConstraints()) {
            pod.addNewTopologySpreadConstraint()
                    .withMaxSkew(1)
                    .withTopologyKey("kubernetes.io/hostname")
                    .withWhenUnsatisfiable("ScheduleAnyway")
                    .withNewLabelSelector()
                    .addToMatchLabels(among)
                    .endLabelSelector()
                    .endTopologySpreadConstraint();
        }
        return pod.build();
    }

    /** Standard input closes for good when the coordinator's connection does, and that ends the worker. */
    private static Container container(String image, Role role, Container given) {
        ContainerBuilder container = new ContainerBuilder(given)
                .withName(CONTAINER)
                .withImage(image)
                .withArgs("worker")
                .withStdin(true)
                .withStdinOnce(true);
        if (given.getResources() == null) {
            container
                    .withNewResources()
                    .addToRequests("cpu", new Quantity(role == Role.ADMIN ? "100m" : "1"))
                    .addToRequests("memory", new Quantity(role == Role.READER ? "2Gi" : "768Mi"))
                    .endResources();
        }
        if (given.getSecurityContext() == null) {
            container
                    .withNewSecurityContext()
                    .withRunAsNonRoot(true)
                    .withAllowPrivilegeEscalation(false)
                    .withNewCapabilities()
                    .withDrop("ALL")
                    .endCapabilities()
                    .withNewSeccompProfile()
                    .withType("RuntimeDefault")
                    .endSeccompProfile()
                    .endSecurityContext();
        }
        return container.build();
    }
}
