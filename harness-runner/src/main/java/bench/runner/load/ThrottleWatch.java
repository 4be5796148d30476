package bench.runner.load;

import bench.core.explain.Tracer;
import bench.core.result.Finding;
import bench.core.result.Throttling;
import bench.core.summary.Stretch;
import bench.core.summary.Summary;
import bench.runner.process.ControlGroups;
import bench.runner.process.Instance;
import bench.runner.process.RunFailure;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import bench.runner.subject.Instances;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Makes sure that the subject is under its CPU limit, and follows how often that stops it. */
final class ThrottleWatch implements StepListener {
    private static final double NOTABLE_SHARE = 0.01;

    /** Longer than the windows of an explanation. */
    private static final long KEPT_MICROS = 300_000_000;

    private final ForkScope scope;
    private final double cores;
    private final Map<Path, ControlGroups.Counts> groups = new HashMap<>();
    private final NavigableMap<Long, ControlGroups.Counts> throttledByTime = new TreeMap<>();
    private Supplier<List<? extends Instance>> instances = List::of;
    private boolean ready;
    private ControlGroups.Counts before = ControlGroups.Counts.NONE;
    private Optional<ControlGroups.Counts> measured = Optional.empty();

    ThrottleWatch(ForkScope scope, double cores) {
        this.scope = scope;
        this.cores = cores;
    }

    ThrottleWatch of(Supplier<Instances<?>> subject) {
        instances = () -> subject.get().all();
        return this;
    }

    @Override
    public void ready() {
        if (!instances.get().stream().allMatch(instance -> groupOf(instance).isPresent())) {
            throw new RunFailure(
                    Finding.Kind.FAILED,
                    "The job is not under --cpu-limit. A container that its command starts is beyond its control group, so give that as --job-image, with Docker on this machine.");
        }
        scope.watch(this::sample);
        ready = true;
    }

    private Optional<Path> groupOf(Instance instance) {
        return instance.mainPid()
                .flatMap(pid -> ControlGroups.THIS.folderOf(pid.toString()))
                .filter(folder -> ControlGroups.limitOf(folder)
                        .filter(limit -> Math.abs(limit - cores) < 0.011)
                        .isPresent());
    }

    /** Over all the groups that there have been. */
    private ControlGroups.Counts sample() {
        instances
                .get()
                .forEach(instance -> groupOf(instance)
                        .ifPresent(folder ->
                                ControlGroups.countsOf(folder).ifPresent(counts -> groups.put(folder, counts))));
        ControlGroups.Counts total =
                groups.values().stream().reduce(ControlGroups.Counts.NONE, (sum, own) -> sum.plus(own, 1));
        long nowMicros = scope.supervisor().nowMicros();
        throttledByTime.put(nowMicros, total);
        throttledByTime.headMap(nowMicros - KEPT_MICROS).clear();
        return total;
    }

    Tracer.Stops stopsIn(Stretch stretch) {
        NavigableMap<Long, ControlGroups.Counts> within =
                throttledByTime.subMap(stretch.fromMicros(), true, stretch.toMicros(), true);
        ControlGroups.Counts counts = within.isEmpty()
                ? ControlGroups.Counts.NONE
                : within.lastEntry().getValue().plus(within.firstEntry().getValue(), -1);
        return new Tracer.Stops(counts.throttledPeriods(), counts.throttledMicros());
    }

    @Override
    public void beforeStep() {
        before = sample();
        measured = Optional.empty();
    }

    @Override
    public void stepEnded() {
        measured = Optional.of(sample().plus(before, -1));
    }

    @Override
    public void addTo(Summary step) {
        if (!ready) {
            return;
        }
        ControlGroups.Counts counts = measured.orElseGet(() -> sample().plus(before, -1));
        Throttling figures =
                new Throttling(cores, counts.periods(), counts.throttledPeriods(), counts.throttledMicros() / 1000.0);
        step.details.add(figures);
        if (counts.throttledPeriods() > NOTABLE_SHARE * counts.periods()) {
            step.findings.add(
                    Finding.Kind.THROTTLED.saying(
                            "It was throttled " + figures.describe()
                                    + ", and the figures include those stops. Raise --cpu-limit, or find the least that will do with bench capacity --least cpu-limit."));
        }
    }
}
