package bench.runner.kubernetes;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import bench.core.Secrets;
import bench.core.UsageError;
import bench.core.io.YamlTree;
import bench.core.spec.WorkerSpec;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** Reads {@code --pod-template} and {@code --job-pod-template}: a Pod, a PodTemplate, or only the {@code metadata} and {@code spec} of one. */
public final class PodTemplate {
    private static final List<String> TOP_KEYS = List.of("apiVersion", "kind", "metadata", "spec", "template");
    /** The fields of the container through which bench starts a worker and talks to it. */
    private static final List<String> OURS = List.of("command", "args", "stdin", "stdinOnce", "tty");

    private static final String NO_SECRET =
            "hold no secret, which anyone who may list pods could read; use valueFrom with a secretKeyRef";

    private PodTemplate() {}

    /** An empty one where none was given. Kubernetes itself refuses the fields that it does not know. */
    public static PodTemplateSpec ofWorkers(WorkerSpec.Pods pods) {
        return pods.template()
                .map(file -> read("--pod-template", file, pods, PodTemplate::checkWorker))
                .orElseGet(PodTemplateSpec::new);
    }

    /** The same for the user's job, which may have any command and further containers. */
    public static PodTemplateSpec ofJob(WorkerSpec.Pods pods) {
        return pods.jobTemplate()
                .map(file -> read("--job-pod-template", file, pods, (spec, subject) -> {}))
                .orElseGet(PodTemplateSpec::new);
    }

    private static PodTemplateSpec read(
            String flag, Path file, WorkerSpec.Pods pods, BiConsumer<JsonNode, String> check) {
        String subject = flag + " " + file;
        String asked = pods.namespace().orElse("");
        JsonNode root = YamlTree.read(file);
        String kind = root.path("kind").asText("Pod");
        JsonNode pod = root.has("template") ? root.path("template") : root;
        if (!pod.isObject() || !kind.matches("Pod|PodTemplate")) {
            throw UsageError.must(subject, "be a Pod or a PodTemplate", pod.isObject() ? kind : "neither");
        }
        for (Map.Entry<String, JsonNode> top : root.properties()) {
            if (!TOP_KEYS.contains(top.getKey())) {
                String need = "have the pod's settings under spec, and its labels under metadata";
                throw UsageError.must(subject, need, top.getKey() + " at the top");
            }
        }
        for (JsonNode namespace : List.of(root.at("/metadata/namespace"), pod.at("/metadata/namespace"))) {
            if (namespace.isTextual() && !namespace.asText().equals(asked)) {
                throw UsageError.must(subject, "name no other namespace than --namespace does", namespace.asText());
            }
        }
        check.accept(pod.path("spec"), subject);
        refuseSecrets(pod.path("spec"), subject);
        try {
            return new KubernetesSerialization()
                    .unmarshal(((ObjectNode) pod).retain("metadata", "spec").toString(), PodTemplateSpec.class);
        } catch (RuntimeException e) {
            // The parser's message would quote the value, so only its path is shown.
            String field = Pattern.compile("\\[\"([\\w./-]+)\"]")
                    .matcher(String.valueOf(requireNonNullElse(e.getCause(), e).getMessage()))
                    .results()
                    .map(match -> match.group(1))
                    .collect(joining("."));
            throw new UsageError(subject + " has a value of the wrong kind" + (field.isEmpty() ? "" : " in " + field));
        }
    }

    private static void checkWorker(JsonNode spec, String subject) {
        JsonNode containers = spec.path("containers");
        if (containers.isArray() && containers.size() > 1) {
            String need =
                    "have one container, since another would keep the pod alive; a sidecar can go under initContainers";
            throw UsageError.must(subject, need, containers.size());
        }
        OURS.stream().filter(containers.path(0)::has).forEach(key -> {
            throw UsageError.must(subject, "leave " + String.join(", ", OURS) + " to bench", key);
        });
    }

    private static void refuseSecrets(JsonNode spec, String subject) {
        for (String key : List.of("command", "args")) {
            for (JsonNode words : spec.findValues(key)) {
                String line = words.valueStream().map(JsonNode::asText).collect(joining(" "));
                if (!Secrets.maskedCommand(line).equals(line)) {
                    throw UsageError.must(subject, NO_SECRET + ", or --job-env", "one in " + key);
                }
            }
        }
        spec.findValues("env").stream().flatMap(JsonNode::valueStream).forEach(variable -> {
            String name = variable.path("name").asText();
            String value = variable.path("value").asText();
            if (variable.hasNonNull("value")
                    && (Secrets.isSecret(name.replace('_', '.'), value)
                            || !Secrets.maskedCommand(value).equals(value))) {
                throw UsageError.must(subject, NO_SECRET, name);
            }
        });
    }
}
