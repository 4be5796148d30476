package bench.runner.kubernetes;

import bench.core.value.Durations;
import bench.runner.process.Supervisor;
import bench.runner.worker.WorkerProtocol;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;

/** The pods of one fork, as the API server tells of them. */
final class ForkPods {
    private static final int LAST_LINES = 15;
    private static final Duration TIME_FOR_A_LOG = Duration.ofSeconds(10);

    private final ApiServer api;
    private final Supervisor supervisor;
    private final Duration startTimeout;

    /** As each was last seen, also after it has been deleted. */
    private final Map<String, Pod> pods = new ConcurrentSkipListMap<>();

    private final Set<String> deleted = ConcurrentHashMap.newKeySet();
    private final Set<String> warned = new HashSet<>();

    ForkPods(ApiServer api, Supervisor supervisor, Duration startTimeout) {
        this.api = api;
        this.supervisor = supervisor;
        this.startTimeout = startTimeout;
    }

    void watch(String id) {
        api.call(
                "watch the pods",
                () -> api.client.pods().withLabel(Manifests.FORK, id).inform(follower()));
    }

    static String nameOf(Pod pod) {
        return pod.getMetadata().getName();
    }

    Collection<Pod> all() {
        return pods.values();
    }

    Optional<Pod> named(String name) {
        return Optional.ofNullable(pods.get(name));
    }

    boolean isDeleted(String name) {
        return deleted.contains(name);
    }

    boolean allDeleted() {
        return deleted.containsAll(pods.keySet());
    }

    /** To follow "The pod" or "A Job". */
    String late() {
        return "had not started after " + Durations.format(startTimeout) + " (--start-timeout)";
    }

    String whyWaiting(Pod pod) {
        return PodTrouble.waiting(pod)
                + latestWarning(nameOf(pod)).map(warning -> "; " + warning).orElse("");
    }

    private ResourceEventHandler<Pod> follower() {
        return new ResourceEventHandler<>() {
            @Override
            public void onAdd(Pod pod) {
                pods.put(nameOf(pod), pod);
            }

            @Override
            public void onUpdate(Pod before, Pod pod) {
                onAdd(pod);
            }

            @Override
            public void onDelete(Pod pod, boolean finalStateUnknown) {
                onAdd(pod);
                deleted.add(nameOf(pod));
            }
        };
    }

    /** Warns of what holds it up. */
    boolean runs(Pod pod) {
        String name = nameOf(pod);
        PodTrouble.unscheduled(pod).ifPresent(why -> warnOnce("node", "The pod " + name + " has no node yet: " + why));
        PodTrouble.startError(pod).ifPresent(why -> warnOnce("start", "The pod " + name + " cannot start yet: " + why));
        return PodTrouble.isRunning(pod);
    }

    Optional<String> whyGone(String name) {
        return named(name)
                .flatMap(PodTrouble::fatal)
                .or(() -> Optional.of("it was deleted").filter(any -> deleted.contains(name)));
    }

    Optional<String> latestWarning(String object) {
        Map<String, String> fields = Map.of("involvedObject.name", object, "type", "Warning");
        var events = api.call(
                "list the events",
                () -> api.client.v1().events().withFields(fields).list());
        return events.getItems().stream()
                .reduce((earlier, later) -> later)
                .map(event -> PodTrouble.words(event.getReason(), event.getMessage()));
    }

    void warnOnce(String kind, String message) {
        if (warned.add(kind)) {
            String wait = " Waiting for up to " + Durations.format(startTimeout) + " (--start-timeout).";
            supervisor.progress().warn(message.replaceFirst("\\.*$", ".") + wait);
        }
    }

    /** A node of these pods whose kubelet does not give their log. It does not wait through the supervisor, since a check asks it. */
    Optional<String> silentNode(List<String> names) {
        Map<String, CompletableFuture<Boolean>> answers = new TreeMap<>();
        names.stream()
                .flatMap(name -> named(name).stream())
                .filter(PodTrouble::isRunning)
                .forEach(pod -> answers.computeIfAbsent(
                        pod.getSpec().getNodeName(),
                        node -> logOf(nameOf(pod), 1).handle((log, failure) -> failure == null)));
        return answers.entrySet().stream()
                .filter(answer -> !answer.getValue().join())
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private CompletableFuture<String> logOf(String name, int lines) {
        return ApiServer.async(() -> api.client
                        .pods()
                        .withName(name)
                        .inContainer(Manifests.CONTAINER)
                        .tailingLines(lines)
                        .withReadyWaitTimeout(0)
                        .getLog())
                .orTimeout(TIME_FOR_A_LOG.toSeconds(), TimeUnit.SECONDS);
    }

    /** None for a container that never ran, or whose pod or node is gone. */
    List<String> lastLines(String name) {
        List<String> lines = logOf(name, 20 * LAST_LINES)
                .exceptionally(none -> "")
                .join()
                .lines()
                .filter(line -> !WorkerProtocol.isMessage(line) && !line.isBlank())
                .toList();
        return lines.subList(Math.max(0, lines.size() - LAST_LINES), lines.size());
    }
}
