package bench.runner.plan;

import bench.core.Secrets;
import bench.core.Subcommand;
import bench.core.UsageError;
import bench.core.result.Point;
import bench.core.setting.ClusterSettings;
import bench.core.setting.JobSettings;
import bench.core.setting.RunSettings;
import bench.core.setting.Scenario;
import bench.core.setting.Setting;
import bench.core.setting.SubjectSettings;
import bench.core.setting.TopicSettings;
import bench.core.spec.ClusterSpec;
import bench.core.spec.Load;
import bench.core.spec.RunSpec;
import bench.core.summary.Measurement;
import bench.producers.JobPayloads;
import bench.producers.PayloadFile;
import bench.runner.engine.ClientJars;
import bench.runner.engine.EngineDescriptor;
import bench.runner.engine.Subscriptions;
import bench.runner.kafka.BrokerJars;
import bench.runner.kafka.Cluster;
import bench.runner.kafka.CommandConfig;
import bench.runner.kafka.Disk;
import bench.runner.process.Downloads;
import bench.runner.subject.EnginePlan;
import bench.runner.subject.JobPlan;
import bench.runner.subject.SubjectPlan;
import bench.runner.worker.SettingsBundle;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * What the forks of one framework or job are to do. It has passed every check that needs no process.
 *
 * @param given the scenario as it was typed for all the frameworks beside it
 * @param scenario as this engine sees it: with its own name, and its own share of the properties
 * @param inputs what a user's job is sent; for --payload-topic, nothing until its cluster has been read
 * @param notes about the engines that were left out beside it, and what is not sent of the payload files
 * @param plans what made it, and has read its files
 */
public record Plan(
        Scenario given,
        Scenario scenario,
        RunSpec spec,
        EngineDescriptor engine,
        PayloadFile payloadFile,
        Optional<JobPayloads> inputs,
        List<String> notes,
        Plans plans) {
    public SubjectPlan subject() {
        return inputs.<SubjectPlan>map(sent -> new JobPlan(spec, sent)).orElseGet(this::framework);
    }

    /** For the ways of measuring that take no job. */
    public EnginePlan framework() {
        return new EnginePlan(spec, engine, payloadFile.documents());
    }

    public Measurement.Terms terms() {
        return new Measurement.Terms(
                load().rate(),
                Subscriptions.shared(spec, engine) || spec.faults().any(),
                spec.engine().exactlyOnce());
    }

    public Load load() {
        return spec.load().measured();
    }

    public Point point() {
        return spec.point();
    }

    /** Such as {@code flink partitions=6}. */
    public String label() {
        return (engine.name() + " " + point().label()).strip();
    }

    /** Why another command would not take the same options, less these. */
    public Optional<String> refusalBy(Subcommand command, List<Setting<?>> without) {
        try {
            Compatibility.check(new Combination(scenario.without(without).as(command), engine, List.of(engine)));
            return Optional.empty();
        } catch (UsageError refusal) {
            return Optional.ofNullable(refusal.getMessage());
        }
    }

    public int forks() {
        return spec.output().forks();
    }

    public Disk disk() {
        return new Disk(spec.cluster().brokers(), spec.topics());
    }

    public long bytesOnDisk() {
        return (long) subject().messageBytes() + spec.payload().keyBytes() + Disk.RECORD_OVERHEAD_BYTES;
    }

    /** Those that fill the topic before a throughput fork drains it, its warm-up included; else 0. */
    public long preloadedMessages() {
        return spec.throughput()
                .filter(counted -> spec.workload().reads())
                .map(counted -> load().messages() + counted.warmupMessages())
                .orElse(0L);
    }

    /** Takes the Schema Registry of a job. */
    public SettingsBundle bundleFor(Cluster cluster, Optional<URI> registry) {
        SettingsBundle bundle = SettingsBundle.pack(scenario, cluster, disk(), payloadFile.documents());
        return inputs.map(sent -> bundle.withJob(
                        new SettingsBundle.Job(sent.packed(), JobPlan.nextFork(), registry.orElse(null))))
                .orElse(bundle);
    }

    /** With the jars of the versions of Kafka that it asks for. */
    public Plan withJars(Downloads downloads) {
        List<String> broker = BrokerJars.fetch(spec.cluster().brokers(), downloads);
        List<String> clients = ClientJars.fetch(spec.engine(), engine, downloads);
        UnaryOperator<Scenario> supply =
                any -> any.with(ClusterSettings.BROKER_JARS, broker).with(SubjectSettings.CLIENT_JARS, clients);
        Scenario own = supply.apply(scenario);
        return new Plan(supply.apply(given), own, RunSpec.of(own), engine, payloadFile, inputs, notes, plans);
    }

    /** The cluster that has {@code --payload-topic}. */
    public ClusterSpec payloadCluster(Secrets secrets) {
        if (!scenario.has(JobSettings.PAYLOAD_SERVER) && !scenario.has(JobSettings.PAYLOAD_CONFIG)) {
            return spec.cluster();
        }
        Map<String, List<String>> typed = new HashMap<>();
        typed.put(ClusterSettings.BOOTSTRAP_SERVER.name(), scenario.texts(JobSettings.PAYLOAD_SERVER));
        typed.put(ClusterSettings.COMMAND_CONFIG.name(), scenario.texts(JobSettings.PAYLOAD_CONFIG));
        typed.put(ClusterSettings.CLIENT_JAR.name(), scenario.texts(ClusterSettings.CLIENT_JAR));
        typed.put(RunSettings.START_TIMEOUT.name(), scenario.texts(RunSettings.START_TIMEOUT));
        typed.values().removeIf(List::isEmpty);
        Scenario source = CommandConfig.merge(Scenario.of(Subcommand.RUN, typed), secrets, warning -> {});
        if (!source.has(ClusterSettings.BOOTSTRAP_SERVER)) {
            throw UsageError.must("--payload-config", "have bootstrap.servers, or go with --payload-server", "neither");
        }
        return ClusterSpec.of(source);
    }

    public Plan replaying(List<ConsumerRecord<byte[], byte[]>> records) {
        return new Plan(
                given,
                scenario,
                spec,
                engine,
                payloadFile,
                Optional.of(JobPayloads.replaying(
                        spec,
                        (flag, file) ->
                                PayloadFile.read(flag, file, spec.payload().separator(), true),
                        records)),
                notes,
                plans);
    }

    /** The plan for the partitions that the user's topic turned out to have. */
    public Plan onTopicOf(int partitions) {
        if (given.has(TopicSettings.PARTITIONS) && given.get(TopicSettings.PARTITIONS) != partitions) {
            throw UsageError.must(
                    "--partitions", "be those of --topic (" + partitions + ")", given.get(TopicSettings.PARTITIONS));
        }
        return plans.ofOneKind(given.with(TopicSettings.PARTITIONS, partitions)).stream()
                .filter(plan -> plan.engine.equals(engine))
                .findFirst()
                .orElseThrow();
    }
}
