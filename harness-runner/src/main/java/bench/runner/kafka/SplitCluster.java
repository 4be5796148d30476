package bench.runner.kafka;

import static java.util.Objects.requireNonNull;

import bench.api.internal.BrokerProtocol;
import bench.api.internal.ChildSettings;
import bench.core.ledger.CommitBook;
import bench.core.spec.ClusterSpec;
import bench.runner.process.Node;
import bench.runner.process.Nodes;
import bench.runner.process.Supervisor;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;

/** Apache Kafka with a JVM for each broker, so that faults can be done to them, and one for a controller that none is done to. */
final class SplitCluster implements Cluster, BrokerControl {
    /** Each broker reports ten times a second. After a change of leader, the older leader's last report must come first. */
    private static final long SORTING_MICROS = 300_000;

    private record Commit(long watch, int partition, long highWatermark, long atMicros) {}

    private record Watch(TopicDescription topic, CommitBook listener) {}

    private final ClusterSpec spec;
    private final Nodes nodes;
    private final Supervisor supervisor;
    private final EmbeddedCluster controller;
    private final Map<Integer, Node> brokers = new TreeMap<>();
    private final Set<Integer> away = new HashSet<>();
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final Map<Long, Watch> watches = new HashMap<>();
    private final PriorityQueue<Commit> commits = new PriorityQueue<>(Comparator.comparingLong(Commit::atMicros));
    private final ClusterView view;
    private long watchId;

    private SplitCluster(ClusterSpec spec, Nodes nodes, Supervisor supervisor, EmbeddedCluster controller) {
        this.spec = spec;
        this.nodes = nodes;
        this.supervisor = supervisor;
        this.controller = controller;
        this.view = new ClusterView(controller, supervisor, spec.startTimeout());
        closers.add(supervisor.watch(this::passCommitsOn)::close);
    }

    static Cluster start(ClusterSpec spec, Nodes nodes, Supervisor supervisor, Path log, Supplier<Path> brokerLogs) {
        var controller = EmbeddedCluster.start(spec, nodes, "The controller", Map.of(BrokerProtocol.APART, ""), log);
        SplitCluster cluster = new SplitCluster(spec, nodes, supervisor, controller);
        try {
            IntStream.rangeClosed(1, spec.brokers().count())
                    .forEach(id -> cluster.adopt(id, cluster.launch(id, brokerLogs.get())));
            cluster.brokers.values().forEach(broker -> broker.awaitStart(spec.startTimeout()));
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    private Node launch(int id, Path log) {
        ChildSettings started = controller.started;
        Map<String, String> settings = new HashMap<>();
        settings.put(BrokerProtocol.CLUSTER_ID, started.text(BrokerProtocol.CLUSTER_ID));
        started.under(BrokerProtocol.NODE + id + ".")
                .forEach((key, value) -> settings.put(BrokerProtocol.NODE + key, value));
        return nodes.startBeside(process().orElseThrow(), EmbeddedCluster.launch(spec, "Broker " + id, settings, log));
    }

    private void adopt(int id, Node broker) {
        brokers.put(id, broker);
        closers.push(broker::close);
        broker.onSamples(samples -> samples.forEach((watch, partition, highWatermark, unused, atMicros) ->
                commits.add(new Commit(watch, partition, highWatermark, atMicros))));
    }

    private void passCommitsOn() {
        while (!commits.isEmpty() && commits.element().atMicros() < supervisor.nowMicros() - SORTING_MICROS) {
            Commit commit = commits.remove();
            Watch watch = watches.get(commit.watch());
            if (watch != null) {
                watch.listener().committed(commit.partition(), commit.highWatermark(), commit.atMicros());
            }
        }
    }

    @Override
    public Optional<BrokerControl> control() {
        return Optional.of(this);
    }

    @Override
    public Set<Integer> ids() {
        return brokers.keySet();
    }

    @Override
    public Node takeAway(int id) {
        away.add(id);
        interruptWatches();
        return requireNonNull(brokers.get(id));
    }

    @Override
    public Node restart(int id) {
        Node broker = nodes.restart(requireNonNull(brokers.get(id)));
        adopt(id, broker);
        return broker;
    }

    @Override
    public void welcomeBack(int id, boolean restarted) {
        if (restarted) {
            watches.forEach((watch, watched) -> attach(id, watch, watched.topic()));
            interruptWatches();
        }
        away.remove(id);
    }

    private void interruptWatches() {
        watches.values().forEach(watch -> watch.listener().commitsInterrupted(supervisor.nowMicros()));
    }

    @Override
    public Future<Optional<Integer>> leaderOf(String topic) {
        return view.admin.describeTopics(List.of(topic)).allTopicNames().thenApply(topics -> {
            var leader = requireNonNull(topics.get(topic)).partitions().get(0).leader();
            return Optional.ofNullable(leader).map(node -> node.id()).filter(brokers::containsKey);
        });
    }

    @Override
    public Future<Optional<Boolean>> inSync() {
        var listed = view.admin.listTopics(new ListTopicsOptions().listInternal(true));
        return listed.names()
                .toCompletionStage()
                .thenCompose(names ->
                        view.admin.describeTopics(names).allTopicNames().toCompletionStage())
                .thenApply(topics -> topics.values().stream().allMatch(SplitCluster::isInSync))
                .thenApply(all -> all ? Optional.of(true) : Optional.<Boolean>empty())
                .toCompletableFuture();
    }

    private static boolean isInSync(TopicDescription topic) {
        return topic.partitions().stream()
                .allMatch(info -> info.leader() != null
                        && info.isr().size() == info.replicas().size());
    }

    @Override
    public Runnable watchCommits(Topics.Topic topic, CommitBook listener) {
        long watch = ++watchId;
        TopicDescription described = view.describe("The topic", topic.name());
        watches.put(watch, new Watch(described, listener));
        ids().forEach(id -> attach(id, watch, described));
        return () -> watches.remove(watch);
    }

    private void attach(int id, long watch, TopicDescription topic) {
        if (reportsCommits()) {
            IntStream hosted = topic.partitions().stream()
                    .filter(partition -> partition.replicas().stream().anyMatch(replica -> replica.id() == id))
                    .mapToInt(partition -> partition.partition());
            controller.watch(requireNonNull(brokers.get(id)), watch, topic.name(), hosted, 1);
        }
    }

    @Override
    public Map<String, String> clientProperties() {
        return controller.clientProperties();
    }

    @Override
    public Map<String, Object> facts() {
        return controller.facts();
    }

    @Override
    public Optional<Node> process() {
        return controller.process();
    }

    @Override
    public Map<String, Node> processes() {
        Map<String, Node> all = new TreeMap<>(Map.of("controller", process().orElseThrow()));
        brokers.forEach((id, broker) -> all.put("broker-" + id, broker));
        return all;
    }

    @Override
    public Optional<Zones> zones() {
        return controller.zones();
    }

    @Override
    public boolean reportsCommits() {
        return controller.reportsCommits();
    }

    @Override
    public Optional<Boolean> hasServed(Topics.Topic topic) {
        return Optional.of(brokers.values().stream().anyMatch(broker -> controller.hasServed(broker, topic)));
    }

    @Override
    public boolean healthy() {
        return away.isEmpty() && processes().values().stream().allMatch(Node::healthy);
    }

    @Override
    public void close() {
        try (controller;
                view) {
            closers.forEach(Runnable::run);
        }
    }
}
