package bench.runner.load;

import static java.util.Objects.requireNonNull;

import bench.core.result.Finding;
import bench.core.spec.RunSpec;
import bench.core.summary.Summary;
import bench.core.value.JobVariables;
import bench.runner.kafka.JobTraces;
import bench.runner.process.RunFailure;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import bench.runner.subject.Chase;
import bench.runner.subject.Instances;
import bench.runner.subject.JobActivity;
import bench.runner.subject.JobReadiness;
import bench.runner.subject.JobRegistry;
import bench.runner.subject.OutputMatcher;
import bench.runner.subject.Trials;
import bench.runner.worker.WorkerMessage;
import bench.runner.worker.WorkerPool;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The user's own job. The coordinator starts it, and the workers send its inputs and read its outputs. */
final class JobBesideWorkers implements WorkerSubject, StepListener {
    private final Trials trials;
    private final JobReadiness job;

    JobBesideWorkers(ForkScope scope, RunSpec spec, WorkerPool pool, JobRegistry registry) {
        WorkerMessage.TopicReady ready = pool.ready;
        String output = requireNonNull(ready.outputs()).answers().get(0).name();
        JobActivity activity = new JobActivity() {
            @Override
            public Set<String> members() {
                return pool.jobSeen().members();
            }

            @Override
            public boolean hasRead() {
                return scope.cluster()
                        .hasServed(ready.topic())
                        .orElseGet(() -> pool.jobSeen().hasRead());
            }
        };
        Optional<JobTraces> traces =
                scope.cluster().process().map(own -> scope.openTopics(spec).traces());
        var place = new JobReadiness.Place(
                ready.inputs(),
                ready.name(),
                Map.of(JobVariables.OUTPUT_TOPIC, output),
                OutputMatcher.silence(output),
                activity,
                traces,
                registry);
        this.trials = new WorkerTrials(pool);
        this.job = new JobReadiness(scope, spec, place, setup -> pool.hosts.launcher(scope, spec, setup));
    }

    @Override
    public void launch() {
        job.launcher.launch();
    }

    @Override
    public void awaitReady() {
        job.await(trials);
    }

    @Override
    public Chase chase(Chase.Inputs inputs) {
        return job.chase(inputs, trials);
    }

    @Override
    public Instances<?> instances() {
        return job.launcher.instances();
    }

    @Override
    public boolean flushesByCount() {
        return job.flushesByCount();
    }

    @Override
    public RunFailure failure(Finding.Kind kind, String what, String cause) {
        return job.launcher.failure(kind, what, cause);
    }

    @Override
    public List<StepListener> listeners() {
        return List.of(this);
    }

    @Override
    public void addTo(Summary step) {
        job.addTo(step);
    }
}
