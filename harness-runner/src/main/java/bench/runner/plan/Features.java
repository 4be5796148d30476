package bench.runner.plan;

import static bench.runner.plan.Feature.framework;
import static bench.runner.plan.Feature.objective;
import static bench.runner.plan.Feature.typed;
import static bench.runner.plan.Feature.workload;

import bench.api.Subscription;
import bench.core.Subcommand;
import bench.core.result.Statistic;
import bench.core.setting.ClusterSettings;
import bench.core.setting.LoadSettings;
import bench.core.setting.Setting;
import bench.core.setting.Settings;
import bench.core.setting.ThroughputSettings;
import bench.core.setting.WorkerSettings;
import bench.core.spec.JobSpec;
import bench.core.value.Fault;
import bench.core.value.Rate;
import bench.core.workload.Stateful;
import bench.core.workload.Workload;
import bench.runner.engine.EngineLaunch;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the names in the table of combinations mean. */
final class Features {
    private static final String OFFERS = "a framework without ";
    private static final Pattern FLAGS = Pattern.compile("--[a-z-]+((, | or )--[a-z-]+)*");
    private static final Pattern LOOPBACK = Pattern.compile("(spark://)?(localhost|127\\.[\\d.]+|\\[::1]):.*");

    private static final List<Feature> NAMED = List.of(
            Feature.of("your own job", spec -> !spec.workload().tracking().probed()),
            Feature.of("a framework", spec -> spec.workload().tracking().probed()),
            Feature.of(
                    "a --job that only reads",
                    spec -> spec.job().filter(job -> !job.timedByCommits()).isPresent()
                            && !spec.workload().hasOutputs()),
            Feature.of(
                    "--outputs none",
                    spec -> spec.job().filter(JobSpec::timedByCommits).isPresent()),
            Feature.of(
                    "--topics over 1",
                    spec -> spec.topics().inputs()
                            > Math.max(1, spec.topics().named().inputs().size())),
            Feature.of("--fetch-from closest", spec -> spec.clientRack().isPresent()),
            Feature.of("a --fault of the network", spec -> spec.faults().hits(Fault.Target.NETWORK)),
            Feature.of(
                    "several of --topic", spec -> spec.topics().named().inputs().size() > 1),
            Feature.of(
                    "several of --output-topic",
                    spec -> spec.topics().named().outputs().size() > 1),
            Feature.of("--fault freeze-engine", spec -> spec.faults().has(Fault.Kind.FREEZE_ENGINE)),
            Feature.of("--fault kill-engine", spec -> spec.faults().has(Fault.Kind.KILL_ENGINE)),
            Feature.of("--fault delete-pod", spec -> spec.faults().has(Fault.Kind.DELETE_POD)),
            Feature.of("--fault restart-engine", spec -> spec.faults().has(Fault.Kind.RESTART_ENGINE)),
            Feature.of("--outputs some", spec -> spec.workload().tracking().filters()),
            Feature.of("--side produce", spec -> !spec.workload().reads()),
            Feature.of("--delivery exactly-once", spec -> spec.engine().exactlyOnce()),
            Feature.of("--state-store memory", spec -> !spec.engine().rocksDb()),
            Feature.of("--state-store rocksdb", spec -> spec.engine().rocksDb()),
            Feature.of("a --window over 1s", spec -> spec.workload().window().toMillis() > 1000),
            Feature.of(
                    "an --engine-property for the sink",
                    spec -> !EngineLaunch.sinkProperties(spec.engine()).isEmpty()),
            workload("pipeline", workload -> workload.kind() == bench.api.Workload.PIPELINE),
            workload("pipeline, count, window or join", Workload::hasOutputs),
            workload("count, window or join", workload -> workload.kind().stateful()),
            workload(
                    "window or join",
                    workload ->
                            workload.stateful().filter(Stateful::inEventTime).isPresent()),
            workload(
                    "join",
                    workload -> workload.stateful()
                            .filter(events -> !events.drawsKeys())
                            .isPresent()),
            Feature.of("a number for --rate", spec -> spec.load().rate().scheduled()),
            Feature.of("--rate sync", spec -> spec.load().rate().equals(Rate.SYNC)),
            typed(
                    "any --rate or --in-flight",
                    asked -> Stream.of(LoadSettings.RATE, ThroughputSettings.IN_FLIGHT)
                            .anyMatch(asked.scenario()::has)),
            typed("any --messages", asked -> asked.scenario().has(LoadSettings.MESSAGES)),
            Feature.of("acks=0", spec -> !spec.load().acked()),
            Feature.of("--warmup auto", spec -> spec.timing().warmUp().isEmpty()),
            Feature.of("--keep-awake on", spec -> spec.output().keepAwake()),
            Feature.of("--groups over 1", spec -> spec.topics().groups() > 1),
            Feature.of("--instances or add-engine", spec -> spec.faults().mostInstances() > 1),
            Feature.of(
                    "--fault kill-engine or restart-engine",
                    spec -> spec.faults().restartsEngine()),
            Feature.of("--fault remove-engine", spec -> spec.faults().has(Fault.Kind.REMOVE_ENGINE)),
            Feature.of("a --fault of a broker", spec -> spec.faults().hits(Fault.Target.BROKER)),
            Feature.of("a --fault of the engine", spec -> spec.faults().hits(Fault.Target.ENGINE)),
            objective("a latency", objective -> objective.span() != null),
            objective("catch-up", objective -> objective.statistic() == Statistic.CATCH_UP),
            objective("the cost of a fault", objective -> Statistic.OF_FAULTS.contains(objective.statistic())),
            Feature.of("TLS or Kerberos", spec -> spec.cluster().checksHostNames()),
            Feature.of("the embedded broker", spec -> spec.cluster().embedded()),
            typed("--kafka embedded", asked -> asked.scenario().is(ClusterSettings.KAFKA, "embedded")),
            Feature.of("--kafka testcontainers", spec -> spec.cluster().image().isPresent()),
            Feature.of("an existing --topic", spec -> spec.topics().borrowed().isPresent()),
            Feature.of("an existing --output-topic", spec -> spec.topics().borrowsOutput()),
            Feature.of(
                    "an existing --via or --dead-letter-topic",
                    spec -> spec.topics().existing()
                            && spec.topics().named().vias().size()
                                            + spec.topics()
                                                    .named()
                                                    .deadLetters()
                                                    .size()
                                    > 0),
            Feature.of(
                    "the group.id of --command-config",
                    spec -> spec.topics().group().isPresent()),
            Feature.of(
                    "--consumer-property group.instance.id",
                    spec -> spec.engine().consumerProperties().containsKey("group.instance.id")),
            Feature.of(
                    "a Flink or Spark cluster beyond loopback",
                    spec -> !spec.engine().remotes().values().stream().allMatch(LOOPBACK.asMatchPredicate())),
            typed("a --framework that runs there", Combination::usesItsRemotes),
            Feature.options("workers", Settings.in(WorkerSettings.class)),
            framework(
                    "on your own cluster",
                    asked -> asked.engine().remote(asked.spec().engine()).isPresent()),
            framework(
                    "without that workload",
                    asked -> !asked.engine().offers(asked.spec().workload().word())),
            framework(
                    "with rocksdb-only",
                    asked -> asked.engine().value("rocksdb-only").equals("true")),
            framework("that joins no group", asked -> asked.subscribes(Subscription.ASSIGN)),
            framework("in a share group", asked -> asked.subscribes(Subscription.SHARE)),
            framework("in a streams group", asked -> asked.subscribes(Subscription.STREAMS)),
            framework("on a newer protocol", asked -> asked.subscribes(Subscription.CONSUMER, Subscription.STREAMS)));

    private Features() {}

    /** One of those above, a command, a list of options, or what a descriptor does not offer. A plus joins two. */
    static Feature named(String name) {
        if (name.contains(" + ")) {
            return Stream.of(name.split(" \\+ ", -1))
                    .map(Features::named)
                    .reduce(Feature::with)
                    .orElseThrow();
        } else if (FLAGS.matcher(name).matches()) {
            Stream<String> flags = Stream.of(name.split(", | or ", -1));
            return Feature.options(
                    name,
                    flags.<Setting<?>>map(
                                    flag -> Settings.named(flag.substring(2)).orElseThrow())
                            .toList());
        } else if (name.matches(OFFERS + "[a-z-]+")) {
            String offer = name.substring(OFFERS.length());
            return framework("without " + offer, asked -> !asked.engine().offers(offer));
        }
        return Subcommand.named(name)
                .map(command -> Feature.of(name, spec -> spec.command() == command))
                .or(() -> NAMED.stream()
                        .filter(feature -> feature.name().equals(name))
                        .findFirst())
                .orElseThrow(() -> new IllegalArgumentException("no feature is called " + name));
    }
}
