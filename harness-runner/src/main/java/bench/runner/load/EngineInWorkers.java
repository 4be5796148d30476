package bench.runner.load;

import bench.core.result.Finding;
import bench.core.spec.RunSpec;
import bench.core.value.Durations;
import bench.runner.process.RunFailure;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import bench.runner.subject.Chase;
import bench.runner.subject.EnginePlan;
import bench.runner.subject.FlightRecording;
import bench.runner.subject.GroupWatch;
import bench.runner.subject.Instances;
import bench.runner.subject.Trials;
import bench.runner.worker.Worker;
import bench.runner.worker.WorkerMessage;
import bench.runner.worker.WorkerPool;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;

/** A framework, each instance of which is the child of a reader. Its trials count as answered once they have been read. */
final class EngineInWorkers implements WorkerSubject, Trials {
    private final ForkScope scope;
    private final RunSpec spec;
    private final WorkerPool pool;
    private final Trials sent;
    private final GroupWatch groups;
    private final int partitions;

    EngineInWorkers(ForkScope scope, EnginePlan plan, WorkerPool pool) {
        this.scope = scope;
        this.spec = plan.spec();
        this.pool = pool;
        this.sent = new WorkerTrials(pool);
        this.groups = new GroupWatch(scope.supervisor(), plan, kind -> pool.groups(), pool::rebalances);
        this.partitions = pool.ready.topic().partitions();
    }

    /** Once the group is stable, has read a fresh marker from every partition, and has written an output if it is to. */
    @Override
    public void awaitReady() {
        scope.enter("waiting for the engine");
        groups.awaitStable(partitions, pool.readers.get(0));
        Duration limit = spec.timing().startTimeout();
        send();
        if (!scope.supervisor().within(limit, () -> {
            Answered answered = answered();
            return answered.partitions() == partitions
                    && (answered.answers() > 0 || !spec.workload().hasOutputs());
        })) {
            int marked = answered().partitions();
            String what = marked == partitions
                    ? "written nothing"
                    : "read from " + marked + " of " + partitions + " partitions";
            throw pool.readers
                    .get(0)
                    .failure(
                            Finding.Kind.HUNG,
                            "and the other readers had " + what + " after " + Durations.format(limit),
                            "")
                    .ofProcess(scope.files().log());
        }
    }

    @Override
    public void send() {
        WorkerPool.tell(pool.readers, WorkerMessage.Kind.FORGET_MARKERS);
        sent.send();
    }

    @Override
    public void stop() {
        sent.stop();
    }

    @Override
    public Answered answered() {
        long marked = Worker.ask(pool.readers, WorkerMessage.Kind.MARKERS, WorkerMessage.Marked.class).stream()
                .flatMap(own -> own.partitions().stream())
                .distinct()
                .count();
        return new Answered(sent.answered().answers(), (int) marked, false);
    }

    @Override
    public Chase chase(Chase.Inputs inputs) {
        return new Chase(scope.supervisor(), spec, partitions, inputs, this, this, nothingCame -> {});
    }

    @Override
    public Instances<?> instances() {
        throw new IllegalStateException("the engine's processes are the readers' own");
    }

    @Override
    public RunFailure failure(Finding.Kind kind, String what, String cause) {
        return scope.failureOfSubject(
                kind,
                "The engine " + what,
                ": " + cause + ". The readers' logs are in "
                        + scope.files().log().getParent());
    }

    @Override
    public List<StepListener> listeners() {
        BiConsumer<String, String> firstReader = (command, file) ->
                WorkerPool.tell(pool.readers.subList(0, 1), new WorkerMessage.Recording(command, file));
        return List.of(groups, FlightRecording.of(spec.output(), scope.files(), firstReader));
    }
}
