package bench.runner.kubernetes;

import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is wrong with a pod, in Kubernetes' own words. */
final class PodTrouble {
    /** The reasons for which a container waits that waiting will not cure. */
    private static final Pattern HOPELESS = Pattern.compile("Err.*|.*Error|.*BackOff|InvalidImageName");

    private PodTrouble() {}

    static boolean isRunning(Pod pod) {
        return pod.getStatus().getContainerStatuses().stream()
                .anyMatch(container -> container.getName().equals(Manifests.CONTAINER)
                        && container.getState().getRunning() != null);
    }

    /** Why it will never run, or no longer does. */
    static Optional<String> fatal(Pod pod) {
        PodStatus status = pod.getStatus();
        return Stream.of(
                        conditions(pod, "DisruptionTarget", "True"),
                        Stream.ofNullable(status.getReason()).map(reason -> words(reason, status.getMessage())),
                        Stream.ofNullable(pod.getMetadata().getDeletionTimestamp())
                                .map(time -> "it was deleted"),
                        status.getContainerStatuses().stream()
                                .flatMap(container ->
                                        Stream.ofNullable(container.getState().getTerminated()))
                                .map(end -> words(
                                        end.getReason() + " with exit code " + end.getExitCode(), end.getMessage())),
                        waits(pod)
                                .filter(wait -> HOPELESS.matcher(String.valueOf(wait.getReason()))
                                        .matches())
                                .map(wait -> words(wait.getReason(), wait.getMessage())),
                        Stream.of("it has failed").filter(any -> "Failed".equals(status.getPhase())))
                .flatMap(reasons -> reasons)
                .findFirst();
    }

    /** Why it has no node. That may pass, where the cluster adds one. */
    static Optional<String> unscheduled(Pod pod) {
        return conditions(pod, "PodScheduled", "False").findFirst();
    }

    /** Of one that is not running yet. */
    static String waiting(Pod pod) {
        return unscheduled(pod)
                .or(() -> waits(pod)
                        .map(wait -> words(wait.getReason(), wait.getMessage()))
                        .findFirst())
                .orElse(pod.getStatus().getPhase());
    }

    private static Stream<ContainerStateWaiting> waits(Pod pod) {
        return Stream.concat(
                        pod.getStatus().getInitContainerStatuses().stream(),
                        pod.getStatus().getContainerStatuses().stream())
                .flatMap(container -> Stream.ofNullable(container.getState().getWaiting()));
    }

    private static Stream<String> conditions(Pod pod, String type, String status) {
        return pod.getStatus().getConditions().stream()
                .filter(condition -> type.equals(condition.getType()) && status.equals(condition.getStatus()))
                .map(condition -> words(condition.getReason(), condition.getMessage()));
    }

    static String words(String reason, @Nullable String message) {
        return message == null || message.isBlank() ? reason : reason + ": " + message.strip();
    }
}
