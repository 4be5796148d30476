package bench.runner.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import bench.core.spec.RunSpec;
import bench.core.spec.WorkerSpec;
import bench.core.value.JobVariables;
import bench.runner.kafka.ClientFiles;
import bench.runner.subject.JobLauncher;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The pod of one instance of the user's job. Its variables and client files may hold secrets, so they are in a Secret of the same name. */
final class JobManifests {
    static final String ROLE = "job";

    /** Where the pod has its client files. */
    static final String FOLDER = "/etc/bench";

    /** For when bench ends it or is gone. In a fault it is given its own time. */
    static final long GRACE_SECONDS = 3;

    private static final String VOLUME = "bench-client";

    /** The name of a variable has no dot, so no file's key is that of one. */
    private static final String FILE = "file.";

    private JobManifests() {}

    static String nameOf(String id, int started) {
        return "bench-" + id + "-" + ROLE + "-" + started;
    }

    /** Takes the name, and its owner, whose removal ends it should bench be gone. */
    static ObjectMeta metadata(String name, String id, List<OwnerReference> owner) {
        return new ObjectMetaBuilder()
                .withName(name)
                .withLabels(Manifests.labels(id, ROLE))
                .withOwnerReferences(owner)
                .build();
    }

    static Secret secret(ObjectMeta metadata, Map<String, String> variables, Map<String, byte[]> files) {
        Map<String, String> data = new TreeMap<>();
        variables.forEach((name, value) -> data.put(name, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
        files.forEach((name, bytes) -> data.put(FILE + name, Base64.getEncoder().encodeToString(bytes)));
        return new SecretBuilder()
                .withMetadata(metadata)
                .withImmutable(true)
                .withData(data)
                .build();
    }

    static Pod pod(RunSpec spec, PodTemplateSpec template, ObjectMeta ours, Set<String> variables, Set<String> files) {
        String name = ours.getName();
        PodSpec given = requireNonNullElse(template.getSpec(), new PodSpec());
        ContainerBuilder container = new ContainerBuilder(
                        given.getContainers().stream().findFirst().orElseGet(Container::new))
                .withName(Manifests.CONTAINER)
                .withImage(spec.job().orElseThrow().job().command())
                .removeMatchingFromEnv(variable -> variables.contains(variable.getName()))
                .addToVolumeMounts(new VolumeMountBuilder()
                        .withName(VOLUME)
                        .withMountPath(FOLDER)
                        .withReadOnly(true)
                        .build());
        // Before the template's own, which can so refer to them as $(BENCH_INPUT_TOPIC).
        List<EnvVar> own = container.buildEnv();
        container.withEnv(new TreeSet<>(variables)
                .stream()
                        .map(variable -> new EnvVarBuilder()
                                .withName(variable)
                                .withNewValueFrom()
                                .withNewSecretKeyRef(variable, name, false)
                                .endValueFrom()
                                .build())
                        .toList());
        List<KeyToPath> items = new TreeSet<>(files)
                .stream()
                        .map(file -> new KeyToPathBuilder()
                                .withKey(FILE + file)
                                .withPath(file)
                                .build())
                        .toList();
        PodSpecBuilder pod = new PodSpecBuilder(given)
                .withContainers(Stream.concat(
                                Stream.of(container.addAllToEnv(own).build()),
                                given.getContainers().stream().skip(1))
                        .toList())
                .addToVolumes(new VolumeBuilder()
                        .withName(VOLUME)
                        .withNewSecret()
                        .withSecretName(name)
                        .withItems(items)
                        .endSecret()
                        .build())
                .withRestartPolicy("Never")
                .withTerminationGracePeriodSeconds(GRACE_SECONDS);
        ObjectMeta theirs = requireNonNullElse(template.getMetadata(), new ObjectMeta());
        return new PodBuilder()
                .withMetadata(new ObjectMetaBuilder(ours)
                        .withAnnotations(theirs.getAnnotations())
                        .withLabels(theirs.getLabels())
                        .addToLabels(ours.getLabels())
                        .build())
                .withSpec(Manifests.spread(pod, ours.getLabels()))
                .build();
    }

    /** For a dry run. */
    static Pod example(RunSpec spec, String id) {
        WorkerSpec.Pods where = spec.workers().orElseThrow().pods().orElseThrow();
        Map<String, String> shared = JobVariables.ofInputs(List.of(""), 1, "");
        shared.put(JobVariables.OUTPUT_TOPIC, "");
        spec.job().orElseThrow().registry().ifPresent(url -> shared.put(JobVariables.SCHEMA_REGISTRY_URL, ""));
        Set<String> variables = new JobLauncher.Setup(shared, Set::of, Optional::empty)
                .variablesOf(spec, 0, Map.of("bootstrap.servers", ""), FOLDER)
                .keySet();
        ObjectMeta ours = metadata(nameOf(id, 1), id, List.of());
        ours.setNamespace(where.namespace().orElse(null));
        return pod(spec, PodTemplate.ofJob(where), ours, variables, Set.of(ClientFiles.JAVA, ClientFiles.LIBRDKAFKA));
    }
}
