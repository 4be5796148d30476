package bench.runner.engine;

import bench.api.Subscription;
import bench.core.UsageError;
import bench.core.spec.RunSpec;
import bench.runner.process.Jvm;

/** Refuses the values that an engine, its clients or its JVM cannot take. What it does not offer at all is in the table of combinations. */
public final class EngineChecks {
    private EngineChecks() {}

    public static void check(RunSpec spec, EngineDescriptor engine) {
        String name = engine.name();
        // A group's assignor shares out each topic by itself.
        boolean grouped = Subscriptions.of(spec, engine)
                .filter(way -> way != Subscription.ASSIGN)
                .isPresent();
        int partitions = grouped ? spec.topics().partitions() : spec.topics().allPartitions();
        int parallelism = spec.engine().parallelism();
        int instances = spec.faults().mostInstances();
        int javaVersion = Jvm.check(spec.engine().jvm(), "engine");
        String newest = engine.value("java.max");
        if (engine.value("reader-per-partition").equals("true")
                && spec.workload().reads()
                && parallelism < partitions) {
            String need = "be " + partitions + " for " + name + ", which needs a task for each partition";
            throw UsageError.must("--parallelism", need, parallelism);
        } else if (parallelism * instances > partitions && !Subscriptions.shared(spec, engine)) {
            throw UsageError.must(
                    "--parallelism" + (instances > 1 ? " times the " + instances + " instances" : ""),
                    "be at most --partitions (" + partitions + ") for " + name
                            + ", whose readers cannot share a partition",
                    parallelism * instances);
        } else if (!newest.isEmpty() && javaVersion > Integer.parseInt(newest)) {
            throw UsageError.must(
                    "--engine-java-home", "be Java " + newest + " or older for " + name, "Java " + javaVersion);
        }
        Subscriptions.check(spec, engine);
        StaticMembers.check(spec.engine());
        spec.engine().clientVersion().ifPresent(version -> ClientJars.check(version, spec.engine(), engine));
        PropertyChecks.checkEngine(spec, engine);
    }
}
