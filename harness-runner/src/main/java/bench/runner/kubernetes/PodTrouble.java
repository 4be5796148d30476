package bench.runner.kubernetes;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is wrong with a pod, in Kubernetes' own words. */
final class PodTrouble {
    /** Waiting will not cure these. After any other error, such as a failed pull, the kubelet's next try may succeed. */
    private static final Set<String> PERMANENT = Set.of("InvalidImageName", "ErrImageNeverPull");
    /** The reasons for which a container waits when all is well. */
    private static final Set<String> ORDINARY = Set.of("ContainerCreating", "PodInitializing");

    private PodTrouble() {}

    static boolean isRunning(Pod pod) {
        return pod.getStatus().getContainerStatuses().stream()
                .anyMatch(container -> container.getName().equals(Manifests.CONTAINER)
                        && container.getState().getRunning() != null);
    }

    /** Why it will never run, or no longer does. */
    static Optional<String> fatal(Pod pod) {
        PodStatus status = pod.getStatus();
        boolean failed = "Failed".equals(status.getPhase());
        return Stream.of(
                        conditions(pod, "DisruptionTarget", "True"),
                        Stream.ofNullable(status.getReason()).map(reason -> words(reason, status.getMessage())),
                        Stream.ofNullable(pod.getMetadata().getDeletionTimestamp())
                                .map(time -> "it was deleted"),
                        status.getContainerStatuses().stream()
                                .filter(container -> container.getName().equals(Manifests.CONTAINER))
                                .flatMap(PodTrouble::end),
                        status.getInitContainerStatuses().stream()
                                .filter(init -> failed)
                                .flatMap(PodTrouble::failureOfInit),
                        whyWaiting(pod, reason -> PERMANENT.contains(String.valueOf(reason))),
                        Stream.of("it has failed").filter(any -> failed),
                        Stream.of(pod)
                                .filter(PodTrouble::hasLostItsNode)
                                .map(own -> "its node " + own.getSpec().getNodeName() + " is not ready"))
                .flatMap(reasons -> reasons)
                .findFirst();
    }

    /** Kubernetes then marks it as not ready, and leaves the rest as its kubelet last told it. */
    private static boolean hasLostItsNode(Pod pod) {
        return has(pod, "Ready", "False")
                && has(pod, "ContainersReady", "True")
                && pod.getSpec().getReadinessGates().isEmpty();
    }

    private static boolean has(Pod pod, String type, String status) {
        return pod.getStatus().getConditions().stream()
                .anyMatch(condition -> type.equals(condition.getType()) && status.equals(condition.getStatus()));
    }

    /** Whether its program ran and ended with no help from the cluster. */
    static boolean endedByItself(Pod pod) {
        return pod.getMetadata().getDeletionTimestamp() == null
                && pod.getStatus().getReason() == null
                && !has(pod, "DisruptionTarget", "True")
                && pod.getStatus().getContainerStatuses().stream()
                        .filter(container -> container.getName().equals(Manifests.CONTAINER))
                        .flatMap(container ->
                                Stream.ofNullable(container.getState().getTerminated()))
                        .anyMatch(end -> !"StartError".equals(end.getReason()));
    }

    private static Stream<String> failureOfInit(ContainerStatus init) {
        return end(init)
                .filter(any -> init.getState().getTerminated().getExitCode() != 0)
                .map(end -> "its init container " + init.getName() + ": " + end);
    }

    private static Stream<String> end(ContainerStatus container) {
        return Stream.ofNullable(container.getState().getTerminated())
                .map(end -> words(end.getReason() + " with exit code " + end.getExitCode(), end.getMessage()));
    }

    /** What has gone wrong with the start of a container, which the kubelet will try again. */
    static Optional<String> startError(Pod pod) {
        return whyWaiting(pod, reason -> reason != null && !ORDINARY.contains(reason))
                .findFirst();
    }

    /** Why it has no node. That may pass, where the cluster adds one. */
    static Optional<String> unscheduled(Pod pod) {
        return conditions(pod, "PodScheduled", "False").findFirst();
    }

    /** Of one that is not running yet. */
    static String waiting(Pod pod) {
        return unscheduled(pod)
                .or(() -> startError(pod))
                .or(() -> whyWaiting(pod, reason -> true).findFirst())
                .orElse(pod.getStatus().getPhase());
    }

    private static Stream<String> whyWaiting(Pod pod, Predicate<@Nullable String> wanted) {
        PodStatus status = pod.getStatus();
        return Stream.concat(status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream())
                .map(container -> container.getState().getWaiting())
                .filter(wait -> wait != null && wanted.test(wait.getReason()))
                .map(wait -> words(wait.getReason(), wait.getMessage()));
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
