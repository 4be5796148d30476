package bench.runner.kubernetes;

import static bench.runner.kubernetes.ForkPods.nameOf;
import static java.util.Objects.requireNonNull;

import bench.core.Clock;
import bench.core.spec.RunSpec;
import bench.core.spec.WorkerSpec;
import bench.runner.process.NodeLog;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import bench.runner.subject.JobLauncher;
import bench.runner.worker.Hosts;
import bench.runner.worker.Role;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Workers as pods, reached by attaching to them through the API server. */
public final class Jobs implements Hosts {
    private static final String INDEX = "batch.kubernetes.io/job-completion-index";

    /** From far away each attachment takes half a second, and a worker waits only a minute for it. */
    private static final int AT_ONCE = 16;

    private static final Duration TIME_TO_GO = Duration.ofSeconds(12);

    private final WorkerSpec workers;
    private final Duration startTimeout;
    private final Supervisor supervisor;
    private final ApiServer api;
    private final String id = Manifests.newId();
    /** The pod that each Job asked for. */
    private final Map<String, PodSpec> created = new LinkedHashMap<>();

    private final Map<String, ExecWatch> attached = new HashMap<>();
    private final ForkPods pods;
    private final boolean runsJob;

    /** The Job of the load workers, once it has been made. */
    private @Nullable OwnerReference owner;

    public Jobs(RunSpec spec, Supervisor supervisor) {
        this.workers = spec.workers().orElseThrow();
        this.startTimeout = spec.timing().startTimeout();
        this.runsJob = spec.runsJobPods();
        this.supervisor = supervisor;
        WorkerSpec.Pods where = workers.pods().orElseThrow();
        Kubeconfig kubeconfig = Kubeconfig.read(Config.getKubeconfigFilenames(), where.context());
        this.api = new ApiServer(kubeconfig, where, startTimeout, supervisor);
        this.pods = new ForkPods(api, supervisor, startTimeout);
    }

    @Override
    public JobLauncher launcher(ForkScope scope, RunSpec spec, JobLauncher.Setup setup) {
        return runsJob
                ? new JobPods(scope, spec, setup, new JobPods.Place(api, pods, id, requireNonNull(owner)))
                : JobLauncher.local(scope, spec, setup);
    }

    @Override
    public void start(Arrivals arrivals) {
        api.checkRights(runsJob);
        pods.watch(id);
        for (Job job : Manifests.of(workers, id)) {
            String name = job.getMetadata().getName();
            // Noted first: an interrupted request may still make it.
            created.put(name, job.getSpec().getTemplate().getSpec());
            var strict = FieldValidateable.Validation.STRICT;
            Job made = api.call(
                    "create the Job " + name,
                    () -> api.client.resource(job).fieldValidation(strict).create());
            if (name.equals(Manifests.nameOf(id, Role.LOAD))) {
                owner = new OwnerReferenceBuilder()
                        .withApiVersion("batch/v1")
                        .withKind("Job")
                        .withName(name)
                        .withUid(made.getMetadata().getUid())
                        .build();
            }
        }
        int wanted =
                Stream.of(Role.values()).mapToInt(role -> role.count(workers)).sum();
        Stopwatch sinceAsked = supervisor.stopwatch();
        if (!supervisor.within(startTimeout, () -> {
            Map<Pod, Future<ExecWatch>> attaching = new LinkedHashMap<>();
            unattached().filter(this::runs).limit(AT_ONCE).forEach(pod -> attaching.put(pod, attach(nameOf(pod))));
            attaching.forEach((pod, call) -> admit(pod, call, arrivals));
            if (pods.all().size() < wanted && sinceAsked.passed(Duration.ofSeconds(3))) {
                sinceAsked.restart();
                whyNoPod().ifPresent(why -> pods.warnOnce("pod", "A Job cannot make its pod yet: " + why));
            }
            return attached.size() >= wanted;
        })) {
            throw notStarted();
        }
    }

    private Stream<Pod> unattached() {
        return pods.all().stream().filter(pod -> !attached.containsKey(nameOf(pod)));
    }

    private RunFailure notStarted() {
        Pod late = unattached().findFirst().orElse(null);
        String what = pods.late();
        if (late == null) {
            return RunFailure.of("A Job " + what + ": " + whyNoPod().orElse("Kubernetes has made no pod for it"));
        }
        return failure(late, what, pods.whyWaiting(late));
    }

    private boolean runs(Pod pod) {
        pods.whyGone(nameOf(pod)).ifPresent(why -> {
            throw failure(pod, "could not start", why);
        });
        return pods.runs(pod);
    }

    private RunFailure failure(Pod pod, String what, String why) {
        String name = nameOf(pod);
        NodeLog.show(supervisor.progress(), "The pod " + name + " " + what, pods.lastLines(name));
        return RunFailure.of("The pod " + name + " " + what + ": " + why);
    }

    private Future<ExecWatch> attach(String name) {
        return ApiServer.begin(() -> Attachment.open(api.client, name));
    }

    private void admit(Pod pod, Future<ExecWatch> call, Arrivals arrivals) {
        String name = nameOf(pod);
        ExecWatch streams;
        try {
            streams = api.await("attach to the pod " + name, call);
        } catch (RunFailure e) {
            // It may have ended as soon as it began.
            throw !e.interrupted()
                            && supervisor.within(
                                    Duration.ofSeconds(5),
                                    () -> pods.whyGone(name).isPresent())
                    ? failure(pod, "could not start", pods.whyGone(name).orElseThrow())
                    : e;
        }
        attached.put(name, streams);
        Role role = Role.valueOf(requireNonNull(pod.getMetadata().getLabels().get(Manifests.ROLE))
                .toUpperCase(Locale.ROOT));
        Admission admission = new Admission(requireNonNull(created.get(Manifests.nameOf(id, role))), pod.getSpec());
        arrivals.arrived(
                role,
                Integer.parseInt(pod.getMetadata().getAnnotations().get(INDEX)),
                new Connection(
                        streams.getOutput(),
                        streams.getError(),
                        streams.getInput(),
                        pod.getSpec().getNodeName(),
                        admission.facts(),
                        admission.findings("the workers'", "--pod-template"),
                        () -> pods.whyGone(name).map(why -> "its pod " + name + ": " + why),
                        () -> pods.lastLines(name)));
    }

    private Optional<String> whyNoPod() {
        return created.keySet().stream()
                .flatMap(job -> pods.latestWarning(job).stream())
                .findFirst();
    }

    /** Not through the supervisor, as it must go on after Ctrl-C. */
    @Override
    public void close() {
        try (api) {
            attached.values().forEach(ExecWatch::close);
            String trouble = "";
            for (String job : created.keySet()) {
                try {
                    var resource = api.client.batch().v1().jobs().withName(job);
                    resource.withPropagationPolicy(DeletionPropagation.BACKGROUND)
                            .delete();
                } catch (KubernetesClientException e) {
                    trouble = "Could not remove the Job " + job + ": " + ApiServer.reason(e);
                    break;
                }
            }
            Stopwatch waited = supervisor.stopwatch();
            while (trouble.isEmpty() && !pods.allDeleted() && !waited.passed(TIME_TO_GO)) {
                Clock.SYSTEM.pause(50_000_000);
            }
            if (!trouble.isEmpty() || !pods.allDeleted()) {
                String what = trouble.isEmpty() ? "Some pods are still stopping" : trouble;
                String command = "kubectl get jobs,pods -n " + api.namespace + " -l " + Manifests.FORK + "=" + id;
                supervisor.progress().warn(what + ". Kubernetes will remove what is left; to see it: " + command);
            }
        }
    }
}
