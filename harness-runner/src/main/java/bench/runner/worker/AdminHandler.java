package bench.runner.worker;

import static java.util.Objects.requireNonNull;

import bench.api.Subscription;
import bench.core.ledger.distributed.MergedLedger;
import bench.core.ledger.distributed.Numbering;
import bench.core.spec.InputTopics;
import bench.core.spec.RunSpec;
import bench.core.spec.WorkerSpec;
import bench.producers.JobRecords;
import bench.producers.Records;
import bench.runner.engine.EngineDescriptor;
import bench.runner.engine.Subscriptions;
import bench.runner.kafka.Cluster;
import bench.runner.kafka.ClusterView;
import bench.runner.kafka.GroupDescriber;
import bench.runner.kafka.Handshake;
import bench.runner.kafka.Topics;
import bench.runner.kafka.UsersCluster;
import bench.runner.process.Supervisor;
import bench.runner.registry.RegistryClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Does with the cluster what a coordinator without workers does itself. */
final class AdminHandler implements RoleHandler {
    private final WorkerContext context;
    private final RunSpec spec;
    private final Map<String, Integer> schemaIds = new HashMap<>();
    private Optional<GroupDescriber> describer = Optional.empty();
    private @Nullable Supplier<WorkerMessage> job;

    AdminHandler(WorkerContext context) {
        this.context = context;
        this.spec = context.spec();
    }

    @Override
    public WorkerMessage start() {
        WorkerSpec workers = spec.workers().orElseThrow();
        Duration limit = spec.timing().startTimeout();
        Supervisor supervisor = context.supervisor();
        Cluster cluster = UsersCluster.connect(spec.cluster(), supervisor);
        Optional<EngineDescriptor> engine = spec.job().isPresent() ? Optional.empty() : Optional.of(context.engine());
        Optional<Subscription> subscription = engine.flatMap(own -> Subscriptions.of(spec, own));
        subscription.ifPresent(
                asked -> GroupDescriber.refuseIfLacking(() -> new ClusterView(cluster, supervisor, limit), asked));
        Topics topics = new Topics(cluster, supervisor, spec.topics(), spec.cluster());
        context.onClose().accept(topics);
        describer = subscription.map(topics::describer);
        Topics.Topic made = topics.input();
        Records records = engine.isPresent() ? Records.of(context.payloads(topics.run())) : prepareJob(topics, made);
        Topics.Topic topic =
                Handshake.with(made, cluster, supervisor, WorkerContext.marker(records, made.name()), limit);
        if (engine.isEmpty() && !spec.deployed()) {
            topics.startGroupAtEnd();
        }
        var setup = new MergedLedger.Setup(
                new Numbering(workers.loadWorkers(), topic.partitions()),
                workers.readers(),
                topic.appendTimes(),
                spec.load().rate().scheduled(),
                engine.filter(own -> Subscriptions.shared(spec, own)).isPresent(),
                spec.load().producers() == 1,
                MergedLedger.Setup.headlineOf(spec, topic.appendTimes()));
        return new WorkerMessage.TopicReady(
                topics.name(),
                topics.run(),
                topic,
                setup,
                spec.workload().hasOutputs() ? outputsOf(topics, workers.loadWorkers()) : null);
    }

    /** Registers its schemas, and fills its tables. */
    private JobRecords prepareJob(Topics topics, Topics.Topic input) {
        Optional<RegistryClient> registry = context.registry(topics.name());
        registry.ifPresent(context.onClose());
        JobRecords records = context.jobRecords(
                new InputTopics(List.of(input.name()), input.partitions()), new KnownSchemas(schemaIds, registry));
        topics.preload(records.preload());
        job = () -> new WorkerMessage.JobSeen(topics.traces().members(), topics.wasRead(input));
        return records;
    }

    private WorkerMessage.OutputTopics outputsOf(Topics topics, int loadWorkers) {
        return new WorkerMessage.OutputTopics(
                topics.outputs(),
                topics.named("--dead-letter-topic", spec.topics().named().deadLetters()),
                loadWorkers > 1 ? topics.createTopic("-seen", loadWorkers) : null,
                schemaIds);
    }

    @Override
    public WorkerMessage handle(WorkerMessage request) {
        if (request.equals(new WorkerMessage.Request(WorkerMessage.Kind.JOB))) {
            return requireNonNull(job).get();
        } else if (request.equals(new WorkerMessage.Request(WorkerMessage.Kind.GROUPS))) {
            return new WorkerMessage.Groups(describer.map(GroupDescriber::now).orElse(List.of()));
        }
        throw RoleHandler.unknown(request);
    }
}
