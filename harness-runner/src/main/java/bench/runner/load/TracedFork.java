package bench.runner.load;

import bench.core.explain.HopTracers;
import bench.core.explain.Tracer;
import bench.core.ledger.Ledger;
import bench.core.spec.InputTopics;
import bench.core.spec.JobSpec;
import bench.core.spec.RunSpec;
import bench.core.summary.Stretch;
import bench.core.summary.Summary;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import java.util.function.Function;

/** Adds to a fork's summary what the requests at its relay explain. */
final class TracedFork implements StepListener {
    final HopTracers tracers;
    private final ForkScope scope;

    TracedFork(ForkScope scope, RunSpec spec, InputTopics inputs, Function<Stretch, Tracer.Stops> stops) {
        this.scope = scope;
        boolean probed = spec.workload().tracking().probed();
        this.tracers = new HopTracers(
                inputs,
                spec.topics().named().vias(),
                new Tracer.Subject(
                        probed ? spec.engine().name() : "",
                        spec.workload().hasOutputs(),
                        !probed || !spec.engine().work().isZero(),
                        scope.cluster().reportsCommits(),
                        spec.job().filter(JobSpec::timedByCommits).isPresent(),
                        this::cores,
                        stops));
        scope.route().onRequest(tracers::heard);
        scope.route().onOutput(tracers::seen);
    }

    /** Takes the ledger that hands its messages to the tracers. */
    TracedFork following(Ledger ledger) {
        scope.watch(() -> {
            long nowMicros = scope.supervisor().nowMicros();
            tracers.advance(nowMicros, ledger.outstanding().oldestSentMicros().orElse(nowMicros));
        });
        return this;
    }

    private double cores(Stretch stretch) {
        return scope.vitals().over(0, stretch).jvms().entrySet().stream()
                .filter(jvm -> jvm.getKey().startsWith("engine"))
                .mapToDouble(jvm -> jvm.getValue().cores())
                .reduce(Double::sum)
                .orElse(Double.NaN);
    }

    @Override
    public void addTo(Summary step) {
        tracers.addTo(step);
    }
}
