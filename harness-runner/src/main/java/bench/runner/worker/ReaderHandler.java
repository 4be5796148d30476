package bench.runner.worker;

import static java.util.Objects.requireNonNull;

import bench.api.internal.ChildJob;
import bench.api.internal.ChildSettings;
import bench.api.internal.EngineMain;
import bench.api.internal.Frame;
import bench.api.internal.WallClock;
import bench.core.ledger.distributed.OpenSeconds;
import bench.core.ledger.distributed.ReadLedger;
import bench.core.ledger.distributed.SecondSummary;
import bench.core.result.Finding;
import bench.core.spec.RunSpec;
import bench.runner.engine.ClientJars;
import bench.runner.engine.EngineDescriptor;
import bench.runner.engine.EngineLaunch;
import bench.runner.kafka.Cluster;
import bench.runner.kafka.UsersCluster;
import bench.runner.process.Node;
import bench.runner.process.Nodes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs one instance of the engine as its child, and keeps the ledger for what that reads. A pipeline is accounted for by the load workers. */
final class ReaderHandler extends ReportingHandler {
    private static final String ENGINE = "engine";

    private final Set<Integer> marked = new HashSet<>();
    private @Nullable Node engine;
    private @Nullable ReadLedger ledger;
    private long unaccounted;

    ReaderHandler(WorkerContext context) {
        super(context);
    }

    @Override
    public WorkerMessage start() throws IOException {
        RunSpec spec = context.spec();
        Nodes nodes =
                new Nodes(context.supervisor(), context.secrets(), spec.output().verbose(), Optional.empty());
        context.onClose().accept(nodes);
        Path log = Files.createFile(context.folder().resolve("engine.log"));
        passOn(log);
        EngineDescriptor descriptor = context.engine();
        WorkerMessage.TopicReady ready = context.ready();
        Map<String, String> job = EngineLaunch.jobOn(ready.topic(), ready.run());
        job.put(ChildJob.STAMPS, "");
        Optional.ofNullable(ready.outputs())
                .ifPresent(outputs ->
                        job.put(ChildJob.OUTPUT_TOPIC, outputs.answers().get(0).name()));
        Cluster cluster = new UsersCluster(context.connection());
        int instance = context.assignment().index();
        Nodes.Launch launch =
                EngineLaunch.of(descriptor, spec, cluster.clientProperties(), ready.name(), job, instance, log);
        Node child = nodes.start(launch, spec.timing().stallLimit());
        context.onClose().accept(child);
        engine = child;
        child.onSamples(this::take);
        vitals.add(ENGINE, child);
        Map<String, Object> facts = machineFacts();
        facts.putAll(EngineLaunch.facts(
                launch, new ChildSettings(child.awaitStart(spec.timing().startTimeout()))));
        facts.put("frameworkVersion", ClientJars.frameworkVersion(spec.engine(), descriptor));
        return new WorkerMessage.Started(facts);
    }

    /** The engine's log becomes a part of the worker's own. */
    private void passOn(Path log) throws IOException {
        InputStream written = Files.newInputStream(log);
        Runnable copy = () -> {
            try {
                written.transferTo(System.err);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        context.onClose().accept(() -> {
            try (written) {
                copy.run();
            }
        });
        context.watch(copy);
    }

    private void take(Frame.Samples samples) {
        ReadLedger book = ledger;
        try {
            samples.forEachStamped((number, partition, offset, appendMillis, stampMicros, readMicros) -> {
                if (number < 0) {
                    marked.add(partition);
                } else if (book != null) {
                    book.read(number, partition, offset, appendMillis, stampMicros, readMicros - offsetMicros);
                } else {
                    unaccounted++;
                }
            });
        } catch (IllegalArgumentException e) {
            throw context.supervisor()
                    .failure(Finding.Kind.FAILED, "The reads could not be accounted for", ": " + e.getMessage() + ".");
        }
    }

    @Override
    void open(OpenSeconds seconds, long brokerMicros) {
        if (context.ready().outputs() == null) {
            ledger = new ReadLedger(context.ready().setup(), brokerMicros, seconds);
        } else {
            context.watch(() -> {
                seconds.noteHandled(WallClock.micros() - offsetMicros, unaccounted);
                unaccounted = 0;
            });
        }
    }

    @Override
    void begin(long startMicros) {
        Optional.ofNullable(ledger).ifPresent(book -> book.beginMeasurement(startMicros));
    }

    @Override
    public WorkerMessage handle(WorkerMessage request) {
        if (request instanceof WorkerMessage.Recording recording) {
            Duration limit = context.spec().timing().startTimeout();
            requireNonNull(engine).ask(recording.command(), Map.of(EngineMain.FILE, recording.file()), limit);
            return new WorkerMessage.Done();
        }
        return super.handle(request);
    }

    @Override
    WorkerMessage answer(WorkerMessage.Kind ask) {
        return switch (ask) {
            case FORGET_MARKERS -> {
                marked.clear();
                yield new WorkerMessage.Done();
            }
            case MARKERS -> new WorkerMessage.Marked(Set.copyOf(marked));
            case REBALANCES ->
                new WorkerMessage.Rebalances(EngineLaunch.rebalancesOf(
                        requireNonNull(engine), context.spec().timing().startTimeout()));
            default -> new WorkerMessage.Reads(requireNonNull(ledger).account(ask == WorkerMessage.Kind.FINAL_ACCOUNT));
        };
    }

    @Override
    WorkerMessage.Report report(SecondSummary summary, Map<String, Double> compileShares) {
        Map<String, Map<Integer, Long>> offsets =
                ledger != null && context.spec().cluster().reachable()
                        ? Map.of(context.ready().topic().name(), ledger.highestOffsets())
                        : Map.of();
        return new WorkerMessage.Report(summary, compileShares.getOrDefault(ENGINE, 0.0), 0, 0, false, offsets);
    }
}
