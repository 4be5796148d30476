package bench.runner.scope;

import bench.api.internal.Causes;
import bench.core.Secrets;
import bench.core.io.ForkFiles;
import bench.core.result.Cores;
import bench.core.result.Finding;
import bench.core.result.Origin;
import bench.core.result.Point;
import bench.core.setting.TopicSettings;
import bench.core.spec.RunSpec;
import bench.runner.kafka.Cluster;
import bench.runner.kafka.Topics;
import bench.runner.process.Machine;
import bench.runner.process.Nodes;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import bench.runner.process.VitalsWatch;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The lifetime of one fork's parts. What they start or watch through it ends when it closes, in reverse. */
public final class ForkScope implements AutoCloseable {
    /**
     * What the forks of a command share.
     *
     * @param cores starts watching the cores, and gives their use since then
     */
    public record Shared(Supervisor supervisor, Nodes nodes, Secrets secrets, Supplier<Supplier<Cores>> cores) {}

    private final Shared shared;
    private final Cluster cluster;
    private final ForkFiles files;
    private final String title;
    private final VitalsWatch vitals = new VitalsWatch();
    private final Map<String, Object> environment = Machine.facts();
    private final Instant startedAt = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private Optional<Topics.Topic> input = Optional.empty();
    private final Route route;

    public ForkScope(Shared shared, Cluster cluster, ForkFiles files, Point point) {
        this.shared = shared;
        this.cluster = cluster;
        this.files = files;
        this.route = new Route(cluster.clientProperties());
        this.title = (point.label() + " " + files.framework() + "-" + files.fork()).strip();
        environment.putAll(cluster.facts());
        cluster.processes().forEach(vitals::add);
        closers.addAll(List.of(supervisor().watch(vitals::sample)::close, vitals::close, files::close));
    }

    public Supervisor supervisor() {
        return shared.supervisor();
    }

    public Nodes nodes() {
        return shared.nodes();
    }

    public Secrets secrets() {
        return shared.secrets();
    }

    public Supplier<Cores> watchCores() {
        return shared.cores().get();
    }

    public Cluster cluster() {
        return cluster;
    }

    public Route route() {
        return route;
    }

    public ForkFiles files() {
        return files;
    }

    public VitalsWatch vitals() {
        return vitals;
    }

    public String title() {
        return title;
    }

    public void enter(String phase) {
        supervisor().enter(title, phase);
    }

    /** For the result's environment. */
    public void note(String fact, Object value) {
        environment.put(fact, value);
    }

    public void onClose(Runnable closer) {
        closers.push(closer);
    }

    /** Has the supervisor run a check for the rest of the fork. */
    public void watch(Runnable check) {
        onClose(supervisor().watch(check)::close);
    }

    public Topics openTopics(RunSpec spec) {
        Topics topics = new Topics(cluster, supervisor(), spec.topics(), spec.cluster());
        onClose(topics::close);
        return topics;
    }

    /** Records what the cluster chose for the input topic where the user did not. */
    public Topics.Topic adopt(Topics.Topic topic, boolean timed) {
        if (timed && !topic.appendTimes()) {
            supervisor()
                    .progress()
                    .warn("The topic " + topic.name()
                            + " does not have LogAppendTime, so there is no append-read and no text block.");
        }
        input = Optional.of(topic);
        return topic;
    }

    /** A failure that the engine or job is to blame for. */
    public RunFailure failureOfSubject(Finding.Kind kind, String what, String detail) {
        return supervisor().failure(kind, what, detail).ofProcess(files.log());
    }

    public Origin origin(RunSpec spec) {
        Map<String, Object> scenario = spec.saved().get();
        input.ifPresent(topic -> {
            scenario.put(TopicSettings.REPLICAS.jsonField(), topic.replicas());
            scenario.replace(TopicSettings.PARTITIONS.jsonField(), topic.partitions());
        });
        return new Origin(
                spec.command().savedAs().word(),
                files.id(),
                files.framework(),
                files.fork(),
                startedAt.toString(),
                spec.point().values(),
                scenario,
                environment);
    }

    /** Also when opening failed half way. */
    @Override
    public void close() {
        while (!closers.isEmpty()) {
            try {
                closers.pop().run();
            } catch (RuntimeException e) {
                supervisor().progress().warn("Cleaning up failed: " + Causes.describe(e));
            }
        }
    }
}
