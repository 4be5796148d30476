package bench.runner.fork;

import static java.util.Objects.requireNonNull;

import bench.core.Secrets;
import bench.core.UsageError;
import bench.core.io.ResultFolder;
import bench.core.result.Moment;
import bench.core.spec.ClusterSpec;
import bench.core.spec.JobSpec;
import bench.core.spec.Objective;
import bench.core.spec.RunSpec;
import bench.runner.engine.Subscriptions;
import bench.runner.kafka.Cluster;
import bench.runner.kafka.ClusterView;
import bench.runner.kafka.Clusters;
import bench.runner.kafka.GroupDescriber;
import bench.runner.kafka.TopicSample;
import bench.runner.load.BackgroundTopic;
import bench.runner.load.LoadDrivers;
import bench.runner.load.PreloadedTopic;
import bench.runner.plan.Plan;
import bench.runner.process.Nodes;
import bench.runner.process.Spinners;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Opens forks, each on the cluster that its plan asks for. A cluster and a preloaded topic serve as many as can use them. */
public final class Forks implements AutoCloseable {
    private final ForkScope.Shared shared;
    private final Supervisor supervisor;
    private final ResultFolder folder;
    private final Clusters clusters;
    private final Spinners spinners = new Spinners();
    private final Map<List<?>, List<ConsumerRecord<byte[], byte[]>>> samples = new HashMap<>();
    private Optional<PreloadedTopic> preloaded = Optional.empty();
    private List<?> preloadKey = List.of();

    /** Takes the address at which remote executors connect back, if there are any. */
    public Forks(
            Supervisor supervisor,
            Secrets secrets,
            ResultFolder folder,
            boolean verbose,
            Optional<String> advertisedHost) {
        this.shared = new ForkScope.Shared(
                supervisor, new Nodes(supervisor, secrets, verbose, advertisedHost), secrets, spinners::watchCores);
        this.supervisor = supervisor;
        this.folder = folder;
        this.clusters = new Clusters(supervisor, shared.nodes(), secrets, folder);
    }

    public Cluster cluster(RunSpec spec) {
        if (!clusters.serves(spec)) {
            dropPreload();
        }
        clusters.keepFor(List.of(spec));
        return clusters.of(spec);
    }

    /** Brings the plan's cluster up, and returns the plan as it fits that cluster. Before each fork, since the user's group may have come into use. */
    public Plan prepare(Plan plan) {
        RunSpec spec = plan.spec();
        Plan supplied = withPayloads(plan);
        clusters.clearFor(spec);
        check(plan);
        if (spec.observe().isPresent()
                || !spec.cluster().reachable()
                || (spec.topics().borrowed().isEmpty() && spec.topics().group().isEmpty())) {
            return supplied;
        }
        try (ClusterView view =
                new ClusterView(cluster(spec), supervisor, spec.timing().startTimeout())) {
            spec.topics().group().ifPresent(view::refuseIfInUse);
            return spec.topics()
                    .borrowed()
                    .map(topic -> withPayloads(
                            plan.onTopicOf(view.partitionsOf("--topic", topic).size())))
                    .orElse(supplied);
        }
    }

    /**
     * The same for plans that run side by side.
     *
     * @param shared whether one cluster serves all arms. Brokers that differ between them start afresh, since their JVMs have their luck too
     */
    public List<Plan> prepare(List<Plan> arms, boolean shared) {
        List<Plan> plans = arms.stream().map(this::withPayloads).toList();
        List<RunSpec> specs = plans.stream().map(Plan::spec).toList();
        clusters.keepFor(shared ? specs : List.of());
        specs.forEach(clusters::clearFor);
        plans.forEach(plan -> refuseWhatItLacks(clusters.of(plan.spec()), plan));
        return plans;
    }

    /** Whether a fixed port keeps these from being up together. */
    public boolean takeTurns(List<Plan> arms) {
        return arms.stream()
                .map(Plan::spec)
                .anyMatch(spec -> clusters.takesTurns(spec) || (spec.hasAFixedPort() && !shareACluster(arms)));
    }

    /** Whether one cluster serves them all, which then stays warm from round to round. */
    public boolean shareACluster(List<Plan> arms) {
        return arms.stream().map(arm -> clusters.keyOf(arm.spec())).distinct().count() == 1;
    }

    /** Connects to the plan's cluster, and refuses the plan if that lacks what it needs. */
    public void check(Plan plan) {
        refuseWhatItLacks(cluster(plan.spec()), plan);
    }

    /** What only a running cluster can tell. */
    private void refuseWhatItLacks(Cluster cluster, Plan plan) {
        RunSpec spec = plan.spec();
        for (Objective objective : spec.output().onLatency()) {
            if (requireNonNull(objective.span()).needs(Moment.COMMIT) && !cluster.reportsCommits()) {
                throw UsageError.must(
                        "--expect",
                        "be on a span that this run has, and the commit hook does not fit this broker",
                        objective.text());
            }
        }
        Subscriptions.of(spec, plan.engine())
                .filter(any -> spec.workers().isEmpty())
                .ifPresent(subscription -> GroupDescriber.refuseIfLacking(
                        () -> new ClusterView(cluster, supervisor, spec.timing().startTimeout()), subscription));
    }

    /** A topic is read once, so that every fork gets the same payloads. */
    private Plan withPayloads(Plan plan) {
        return plan.spec()
                .job()
                .flatMap(JobSpec::payloadTopic)
                .map(topic -> {
                    ClusterSpec source = plan.payloadCluster(shared.secrets());
                    return plan.replaying(samples.computeIfAbsent(
                            List.of(topic, source.bootstrap()), key -> TopicSample.read(source, topic, supervisor)));
                })
                .orElse(plan);
    }

    /** Takes a plan that has been prepared. */
    public Fork open(Plan plan) {
        List<?> key = plan.preloadedMessages() > 0 ? PreloadedTopic.key(plan) : List.of();
        // In the user's one group, a fork would start where the last one had committed.
        if (!key.equals(preloadKey) || plan.spec().topics().group().isPresent()) {
            dropPreload();
            preloaded = key.isEmpty()
                    ? Optional.empty()
                    : Optional.of(PreloadedTopic.fill(supervisor, cluster(plan.spec()), plan));
            preloadKey = key;
        }
        ForkScope scope = newScope(plan);
        return new Fork(scope, plan, () -> LoadDrivers.open(scope, plan, preloaded), listeners(scope, plan));
    }

    public ForkScope newScope(Plan plan) {
        Cluster cluster = clusters.of(plan.spec());
        spinners.keepAwake(plan.spec().output().keepAwake());
        return new ForkScope(
                shared,
                cluster,
                folder.below(plan.point().folder())
                        .newFork(plan.engine().name(), plan.spec().output().raw()),
                plan.point());
    }

    /** What goes on beside a fork's load, whoever sends that. */
    public List<StepListener> listeners(ForkScope scope, Plan plan) {
        StepListener reservation = new StepListener() {
            @Override
            public void ready() {
                clusters.reserveIfGroupIsFixed(plan.spec());
            }
        };
        return Stream.concat(
                        plan.spec().load().background().map(load -> new BackgroundTopic(scope, plan, load)).stream(),
                        Stream.of(reservation))
                .toList();
    }

    private void dropPreload() {
        preloaded.ifPresent(PreloadedTopic::close);
        preloaded = Optional.empty();
        preloadKey = List.of();
    }

    @Override
    public void close() throws IOException {

        Nodes nodes = shared.nodes();
        try (spinners;
                nodes;
                clusters) {
            dropPreload();
        }
    }
}
