package bench.runner.kubernetes;

import bench.api.internal.Threads;
import bench.core.result.Finding;
import bench.core.value.Durations;
import bench.runner.process.Instance;
import bench.runner.process.NodeLog;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** One instance of the user's job. Until bench deletes it, the supervisor notices its end. Its log becomes a part of the fork's. */
final class JobPod implements Instance {
    private static final Duration TIME_TO_DIE = Duration.ofSeconds(60);

    final String name;
    boolean showsLog;
    private final ForkScope scope;
    private final ApiServer api;
    private final ForkPods pods;
    private final String title;
    private final long graceSeconds;
    private final Supervisor.Registration registration;
    private CompletableFuture<?> deletion = CompletableFuture.completedFuture(true);
    private long deletedWithSeconds = Long.MAX_VALUE;
    private boolean followed;

    /** Takes the time from SIGTERM to SIGKILL in a deployment. */
    JobPod(ForkScope scope, JobPods.Place place, String name, String title, long graceSeconds) {
        this.scope = scope;
        this.api = place.api();
        this.pods = place.pods();
        this.name = name;
        this.title = title;
        this.graceSeconds = graceSeconds;
        this.registration = scope.supervisor().watch(this::check);
    }

    private void check() {
        Optional<Pod> pod = pods.named(name);
        if (!followed
                && pod.filter(own -> PodTrouble.isRunning(own) || PodTrouble.endedByItself(own))
                        .isPresent()) {
            followed = true;
            Threads.daemon("bench-job-log", this::followLog);
        }
        pods.whyGone(name).ifPresent(why -> {
            boolean died = PodTrouble.endedByItself(pod.orElseThrow());
            RunFailure failure = describe(
                    Finding.Kind.CHILD_DIED,
                    died ? "died" : followed ? "was lost" : "could not start",
                    "its pod " + name + ": " + why);
            throw died ? failure.ofProcess(scope.files().log()) : failure;
        });
    }

    /** The stream ends with the container, or with the connection to the API server. */
    private void followLog() {
        try {
            var container = api.client.pods().withName(name).inContainer(Manifests.CONTAINER);
            var unused = new NodeLog(
                    container.withReadyWaitTimeout(0).watchLog().getOutput(),
                    scope.files().log(),
                    scope.secrets());
        } catch (KubernetesClientException e) {
            NodeLog.append(
                    scope.files().log(),
                    "--- bench: the log of " + name + " cannot be read: " + ApiServer.reason(e) + " ---");
        }
    }

    /** Its last lines are shown when the fork closes. */
    RunFailure describe(Finding.Kind kind, String what, String cause) {
        showsLog = true;
        return scope.supervisor()
                .failure(kind, title + " " + what, cause, scope.files().log());
    }

    void showLogIfBlamed() {
        if (showsLog) {
            List<String> lines = pods.lastLines(name).stream()
                    .map(line -> scope.secrets().hideInOutput(line, 300))
                    .toList();
            NodeLog.show(scope.supervisor().progress(), title + " ran as the pod " + name, lines);
        }
    }

    @Override
    public boolean hasStarted() {
        return pods.named(name).filter(pods::runs).isPresent();
    }

    @Override
    public String signalTarget() {
        throw new IllegalStateException("no signal of this machine reaches a pod");
    }

    /** Does not wait. A later call can only shorten the time. */
    void delete(long seconds) {
        registration.close();
        if (seconds < deletedWithSeconds && !pods.isDeleted(name)) {
            deletedWithSeconds = seconds;
            deletion = ApiServer.async(() ->
                    api.client.pods().withName(name).withGracePeriod(seconds).delete());
        }
    }

    /** Or was never made. */
    boolean isGone() {
        return deletion.isDone() && (pods.isDeleted(name) || pods.named(name).isEmpty());
    }

    /** For one that has had its SIGTERM, since Kubernetes sends no SIGKILL without one. */
    @Override
    public void kill() {
        delete(1);
        api.await("delete the pod " + name, deletion);
        if (!scope.supervisor().within(TIME_TO_DIE, this::isGone)) {
            throw describe(
                    Finding.Kind.HUNG,
                    "had not ended " + Durations.format(TIME_TO_DIE) + " after its pod was deleted",
                    "");
        }
    }

    @Override
    public BooleanSupplier terminate() {
        retire();
        return this::isGone;
    }

    @Override
    public void retire() {
        delete(graceSeconds);
        api.await("delete the pod " + name, deletion);
    }
}
