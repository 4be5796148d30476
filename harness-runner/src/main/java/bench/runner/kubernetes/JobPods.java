package bench.runner.kubernetes;

import bench.core.Clock;
import bench.core.result.Finding;
import bench.core.spec.RunSpec;
import bench.core.value.FaultPlan;
import bench.runner.kafka.ClientFiles;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import bench.runner.scope.ForkScope;
import bench.runner.subject.Instances;
import bench.runner.subject.JobLauncher;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Starts the instances of the user's image as pods, and deletes them when the fork closes. */
final class JobPods implements JobLauncher {
    /** With the ends of the workers, this fits into the time that Ctrl-C allows. */
    private static final Duration TIME_TO_GO = Duration.ofSeconds(JobManifests.GRACE_SECONDS + 5);

    /**
     * The fork's part of the cluster.
     *
     * @param owner the Job of the load workers, which ends by itself once bench is gone
     */
    record Place(ApiServer api, ForkPods pods, String id, OwnerReference owner) {}

    private final ForkScope scope;
    private final RunSpec spec;
    private final Setup setup;
    private final Place place;
    private final PodTemplateSpec template;
    private final Instances<JobPod> instances;
    private final List<JobPod> started = new ArrayList<>();
    private Optional<PodSpec> asked = Optional.empty();
    private List<Finding> findings = List.of();

    JobPods(ForkScope scope, RunSpec spec, Setup setup, Place place) {
        this.scope = scope;
        this.spec = spec;
        this.setup = setup;
        this.place = place;
        this.template = PodTemplate.ofJob(spec.workers().orElseThrow().pods().orElseThrow());
        this.instances =
                new Instances<>(spec.faults(), (number, role, dead) -> start(number), Optional.of(setup.members()));
    }

    @Override
    public void launch() {
        scope.enter("starting the job");
        scope.onClose(this::close);
        instances.startAll();
        ForkPods pods = place.pods();
        if (!scope.supervisor()
                .within(spec.timing().startTimeout(), () -> started.stream().allMatch(JobPod::hasStarted))) {
            JobPod late = started.stream()
                    .filter(pod -> !pod.hasStarted())
                    .findFirst()
                    .orElse(instances.first());
            throw late.describe(
                    Finding.Kind.FAILED,
                    pods.late(),
                    pods.named(late.name).map(pods::whyWaiting).orElse(""));
        }
        PodSpec made = pods.named(instances.first().name).orElseThrow().getSpec();
        Admission admission = new Admission(asked.orElseThrow(), made);
        scope.note("jobPod", admission.facts());
        findings = admission.findings("the job's", "--job-pod-template");
    }

    @Override
    public List<Finding> findings() {
        return findings;
    }

    private JobPod start(int number) {
        Map<String, String> client = scope.route().clientProperties();
        Map<String, String> variables = setup.variablesOf(spec, number, client, JobManifests.FOLDER);
        Map<String, byte[]> files;
        try {
            files = ClientFiles.forFolder(client, JobManifests.FOLDER);
        } catch (IOException e) {
            throw RunFailure.of("The job's files could not be written: " + e.getMessage(), e);
        }
        String name = JobManifests.nameOf(place.id(), started.size() + 1);
        ObjectMeta metadata = JobManifests.metadata(name, place.id(), List.of(place.owner()));
        Pod pod = JobManifests.pod(spec, template, metadata, variables.keySet(), files.keySet());
        asked = Optional.of(pod.getSpec());
        long grace = Optional.ofNullable(template.getSpec())
                .map(PodSpec::getTerminationGracePeriodSeconds)
                .orElse(Long.MAX_VALUE);
        // Noted first: an interrupted request may still make it.
        JobPod instance = new JobPod(
                scope,
                place,
                name,
                spec.job().orElseThrow().job().title(number),
                Math.max(1, Math.min(grace, FaultPlan.GRACE.toSeconds())));
        started.add(instance);
        ApiServer api = place.api();
        api.call("create the pod " + name, () -> {
            api.client.resource(JobManifests.secret(metadata, variables, files)).create();
            return api.client
                    .resource(pod)
                    .fieldValidation(FieldValidateable.Validation.STRICT)
                    .create();
        });
        return instance;
    }

    @Override
    public Instances<?> instances() {
        return instances;
    }

    /** Kubernetes takes most of a minute to notice a lost node, and until then its pods would pass for a job that has hung. */
    @Override
    public RunFailure failure(Finding.Kind kind, String what, String cause) {
        return place.pods()
                .silentNode(instances.all().stream().map(pod -> pod.name).toList())
                .map(node -> scope.supervisor()
                        .failure(
                                Finding.Kind.CHILD_DIED,
                                "The node " + node + ", which has a pod of the job, stopped answering",
                                "."))
                .orElseGet(() -> instances
                        .first()
                        .describe(kind, what, cause)
                        .ofProcess(scope.files().log()));
    }

    @Override
    public void blame() {
        instances.first().showsLog = true;
    }

    /** Not through the supervisor, as it must go on after Ctrl-C. They go first, since a client that is still running could bring a topic back. */
    private void close() {
        started.forEach(JobPod::showLogIfBlamed);
        started.forEach(pod -> pod.delete(JobManifests.GRACE_SECONDS));
        Stopwatch waited = scope.supervisor().stopwatch();
        while (!started.stream().allMatch(JobPod::isGone) && !waited.passed(TIME_TO_GO)) {
            Clock.SYSTEM.pause(50_000_000);
        }
    }
}
