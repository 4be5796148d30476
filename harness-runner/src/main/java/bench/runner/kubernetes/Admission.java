package bench.runner.kubernetes;

import bench.core.result.Finding;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A pod as its Job asked for it, and as the cluster made it, after its LimitRanges and its mutating admission. */
record Admission(PodSpec asked, PodSpec made) {
    /** What was added that bears on the figures. Takes whose pods they are, and the option of their template. */
    List<Finding> findings(String whose, String option) {
        List<Finding> findings = new ArrayList<>();
        Quantity cpu = cpuLimit(made).orElse(null);
        if (cpu != null && cpuLimit(asked).map(own -> cpu.compareTo(own) < 0).orElse(true)) {
            findings.add(Finding.Kind.POD_ALTERED.saying("The cluster gave " + whose + " pods a CPU limit of " + cpu
                    + ", so the figures may include pauses in which they were throttled. Set a limit of"
                    + " your own in " + option + ", well above what a pod uses, or use another --namespace."));
        }
        for (String name : sidecars(made)) {
            if (!sidecars(asked).contains(name)) {
                findings.add(Finding.Kind.POD_ALTERED.saying("The cluster added the sidecar " + name
                        + " to " + whose + " pods, so the figures may include a proxy on the way to Kafka. Turn the"
                        + " injection off with its label or annotation in " + option
                        + ", or use another --namespace."));
            }
        }
        return findings;
    }

    /** What the worker ran with, whoever chose it. */
    Map<String, String> facts() {
        Map<String, String> facts = new TreeMap<>();
        resources(made).ifPresent(resources -> {
            resources.getRequests().forEach((name, amount) -> facts.put("requests." + name, amount.toString()));
            resources.getLimits().forEach((name, amount) -> facts.put("limits." + name, amount.toString()));
        });
        cpuLimit(made).ifPresent(cpu -> facts.put("limits.cpu", cpu.toString()));
        if (!sidecars(made).isEmpty()) {
            facts.put("sidecars", String.join(", ", sidecars(made)));
        }
        return facts;
    }

    private static Optional<ResourceRequirements> resources(PodSpec pod) {
        return pod.getContainers().stream()
                .filter(container -> Manifests.CONTAINER.equals(container.getName()))
                .findFirst()
                .map(Container::getResources);
    }

    /** The lower of the container's and the whole pod's. A limit of zero is none. */
    private static Optional<Quantity> cpuLimit(PodSpec pod) {
        return Stream.concat(resources(pod).stream(), Stream.ofNullable(pod.getResources()))
                .flatMap(resources -> Stream.ofNullable(resources.getLimits().get("cpu")))
                .filter(cpu -> cpu.getNumericalAmount().signum() > 0)
                .min(Comparator.naturalOrder());
    }

    /** The containers that run beside the worker. An init container does so only if it is always restarted. */
    private static List<String> sidecars(PodSpec pod) {
        return Stream.concat(
                        pod.getInitContainers().stream().filter(init -> "Always".equals(init.getRestartPolicy())),
                        pod.getContainers().stream())
                .map(Container::getName)
                .filter(name -> !Manifests.CONTAINER.equals(name))
                .toList();
    }
}
