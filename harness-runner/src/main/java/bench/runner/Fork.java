package bench.runner;

import static java.util.stream.Collectors.joining;

import bench.api.internal.Causes;
import bench.api.internal.ChildSettings;
import bench.api.internal.EngineMain;
import bench.core.format.ForkFiles;
import bench.core.ledger.Ledger;
import bench.core.result.Finding;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.producers.Payloads;
import bench.producers.Sender;
import bench.runner.cluster.Cluster;
import bench.runner.cluster.Lease;
import bench.runner.process.ChildProcess;
import bench.runner.process.Children;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.KafkaException;

/** Fresh topics and a fresh engine JVM. Whatever it has opened is closed, also when opening fails half way. */
final class Fork implements AutoCloseable {
    final Workshop workshop;
    final ForkFiles files;
    final Jvms jvms = new Jvms();
    final Map<String, Object> environment = Machine.facts();
    final Instant startedAt = Instant.now().truncatedTo(ChronoUnit.MILLIS);

    private final Plan plan;
    private final EngineDescriptor descriptor;
    private final Cluster cluster;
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
        closers.push(workshop.supervisor().watch(jvms::sample)::close);
    }

    Scenario scenario() {
        return scenario;
    }

    /** For the user's documents, the mean. */
    int messageBytes() {
        return scenario.find(Settings.MESSAGE_SIZE)
                .orElseGet(() -> Settings.MIN_MESSAGE_BYTES
                        + (int) plan.documents().stream()
                                .mapToInt(document -> document.length)
                                .average()
                                .orElse(0));
    }

    Supervisor supervisor() {
        return workshop.supervisor();
    }

    void enter(String phase) {
        workshop.enter(files.framework() + "-" + files.fork(), phase);
    }

    /** Returns once a marker has come back from every partition. */
    Traffic open() {
        enter("creating the topic");
        Lease lease = new Lease(cluster, workshop);
        closers.push(lease::close);
        Lease.Topic topic = lease.createTopic(scenario);
        scenario = scenario.with(Settings.REPLICAS, topic.replicas());
        Ledger ledger = new Ledger(
                new Ledger.Setup(
                        scenario.get(Settings.PARTITIONS),
                        scenario.get(Settings.BLOCK_SIZE),
                        cluster.process().isPresent(),
                        topic.appendTimes()),
                files);
        cluster.watchCommits(topic.name(), ledger::committed);

        enter("starting the engine");
        ChildProcess engine = startEngine(lease, topic.name());
        Sender sender = newSender(lease.run(), topic.name());
        closers.push(sender::close);
        Traffic traffic = new Traffic(this, ledger, sender, engine);
        closers.push(supervisor().watch(traffic::check)::close);
        traffic.awaitMarkers();
        return traffic;
    }

    private ChildProcess startEngine(Lease lease, String topic) {
        Children.Launch launch =
                EngineLaunch.of(workshop.installation(), descriptor, scenario, cluster, lease, topic, files.log());
        ChildProcess engine = workshop.children().start(launch, scenario.get(Settings.STALL_TIMEOUT));
        closers.push(engine::close);
        jvms.add("engine", engine);
        ChildSettings started = new ChildSettings(engine.awaitStart(scenario.get(Settings.START_TIMEOUT)));
        environment.put("engineJava", started.text(EngineMain.JAVA));
        environment.put("engineKafkaClients", started.text(EngineMain.KAFKA_CLIENTS));
        environment.put(
                "engineJvmFlags",
                launch.jvmFlags().stream().filter(flag -> flag.startsWith("-X")).collect(joining(" ")));
        return engine;
    }

    private Sender newSender(String run, String topic) {
        Map<String, String> config = new HashMap<>(cluster.clientProperties());
        config.putAll(scenario.get(Settings.PRODUCER_PROPERTY));
        long seed = scenario.get(Settings.SEED);
        Payloads payloads = new Payloads(
                run,
                scenario.find(Settings.MESSAGE_SIZE).orElse(0),
                plan.documents(),
                scenario.get(Settings.KEY_SIZE),
                seed);
        try {
            return new Sender(
                    new Sender.Target(
                            config, scenario.get(Settings.PRODUCERS), topic, scenario.get(Settings.PARTITIONS)),
                    payloads,
                    seed);
        } catch (KafkaException e) {
            throw new RunFailure(Finding.Kind.FAILED, "The producer could not start: " + Causes.describe(e), e);
        }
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
