package bench.runner;

import bench.api.internal.Causes;
import bench.api.internal.ChildSettings;
import bench.api.internal.EngineMain;
import bench.core.format.ForkFiles;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.runner.cluster.Cluster;
import bench.runner.cluster.Lease;
import bench.runner.process.ChildProcess;
import bench.runner.process.Children;
import bench.runner.process.Supervisor;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Consumer;

/** Fresh topics and a fresh engine JVM. Whatever it has opened is closed in reverse, also when opening fails half way. */
final class Fork implements AutoCloseable {
    final Workshop workshop;
    final Cluster cluster;
    final Plan plan;
    final ForkFiles files;
    final Jvms jvms = new Jvms();

    private final Map<String, Object> environment = Machine.facts();
    private final Instant startedAt = Instant.now();
    private final EngineDescriptor descriptor;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private Scenario scenario;

    Fork(Workshop workshop, Cluster cluster, Plan plan, EngineDescriptor descriptor, ForkFiles files) {
        this.workshop = workshop;
        this.cluster = cluster;
        this.plan = plan;
        this.descriptor = descriptor;
        this.files = files;
        this.scenario = plan.scenarioOf(descriptor);
        environment.putAll(cluster.facts());
        environment.put("frameworkVersion", descriptor.value("version"));
        cluster.process().ifPresent(broker -> jvms.add("broker", broker));
        watch(jvms::sample);
    }

    Scenario scenario() {
        return scenario;
    }

    Supervisor supervisor() {
        return workshop.supervisor();
    }

    void enter(String phase) {
        workshop.enter(files.framework() + "-" + files.fork(), phase);
    }

    void onClose(Runnable closer) {
        closers.push(closer);
    }

    /** Has the supervisor run a check for the rest of the fork. */
    void watch(Runnable check) {
        onClose(supervisor().watch(check)::close);
    }

    Lease newLease() {
        Lease lease = new Lease(cluster, workshop, scenario);
        onClose(lease::close);
        lease.borrowGroup(!descriptor.value("ignores-group-offsets").equals("true"));
        return lease;
    }

    /** Records what the cluster chose where the user did not. */
    Lease.Topic adopt(Lease.Topic topic) {
        scenario = scenario.with(Settings.REPLICAS, topic.replicas());
        return topic;
    }

    /** The engine may report samples before it reports its start, so their consumer comes with it. */
    ChildProcess startEngine(Lease lease, Map<String, String> job, Consumer<long[]> samples) {
        enter("starting the engine");
        Children.Launch launch =
                EngineLaunch.of(workshop.installation(), descriptor, scenario, cluster, lease, job, files.log());
        ChildProcess engine = workshop.children().start(launch, scenario.get(Settings.STALL_TIMEOUT));
        onClose(engine::close);
        engine.onSamples(samples);
        // On a cluster this JVM only submits, and its CPU time must not pass for the engine's.
        jvms.add(descriptor.remote(scenario).isPresent() ? "driver" : "engine", engine);
        ChildSettings started = new ChildSettings(engine.awaitStart(scenario.get(Settings.START_TIMEOUT)));
        environment.put("engineJava", started.text(EngineMain.JAVA));
        environment.put("engineKafkaClients", started.text(EngineMain.KAFKA_CLIENTS));
        environment.put("engineJvmFlags", launch.jvm().tuning());
        return engine;
    }

    ResultBuilder result(String kind) {
        return new ResultBuilder(kind, files, startedAt, scenario, environment, workshop.secrets());
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            try {
                closers.pop().run();
            } catch (RuntimeException e) {
                workshop.progress().warn("Cleaning up failed: " + Causes.describe(e));
            }
        }
    }
}
