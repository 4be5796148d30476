package bench.runner.subject;

import bench.api.Subscription;
import bench.api.internal.ChildSettings;
import bench.api.internal.EngineMain;
import bench.api.internal.Frame;
import bench.api.internal.Payloads;
import bench.core.ledger.TopicBook;
import bench.core.spec.InputTopics;
import bench.core.spec.RunSpec;
import bench.producers.Records;
import bench.runner.engine.ClientJars;
import bench.runner.engine.EngineDescriptor;
import bench.runner.engine.EngineLaunch;
import bench.runner.engine.Subscriptions;
import bench.runner.kafka.Topics;
import bench.runner.process.CpuLimit;
import bench.runner.process.Node;
import bench.runner.process.Nodes;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * A framework, which runs in JVMs of ours.
 *
 * @param documents those of the payload file, if there is one
 */
public record EnginePlan(RunSpec spec, EngineDescriptor descriptor, List<byte[]> documents) implements SubjectPlan {
    @Override
    public int messageBytes() {
        return spec.meanBytes()
                .orElseGet(() -> Payloads.ENVELOPE_BYTES
                        + (int) documents.stream()
                                .mapToInt(document -> document.length)
                                .average()
                                .orElse(0));
    }

    @Override
    public Topics openTopics(ForkScope scope) {
        scope.note("frameworkVersion", ClientJars.frameworkVersion(spec.engine(), descriptor));
        Topics topics = scope.openTopics(spec);
        // A reader that joins a group starts at its offsets, whatever the engine does when it assigns.
        topics.borrowGroup(!descriptor.value("ignores-group-offsets").equals("true")
                || subscription().orElse(Subscription.ASSIGN) != Subscription.ASSIGN);
        return topics;
    }

    @Override
    public Prepared prepare(ForkScope scope, Topics topics, InputTopics inputs) {
        Records records = Records.of(spec.payload().payloads(documents, topics.run()), spec, inputs);
        TopicWatch byTopic = new TopicWatch(TopicBook.ofInputs(
                inputs, spec.workload().hasOutputs(), scope.cluster().reportsCommits()));
        return new Prepared(
                records, byTopic, wiring -> new EngineSubject(scope, this, wiring, records, inputs, byTopic));
    }

    @Override
    public Records backgroundRecords(String run) {
        return records(run);
    }

    public Records records(String run) {
        return Records.of(spec.payload().payloads(documents, run), spec.workload(), spec.payload());
    }

    /** Nothing for an engine that does not say how it consumes. */
    public Optional<Subscription> subscription() {
        return Subscriptions.of(spec, descriptor);
    }

    /** The engine may report samples before it reports its start, so their consumer comes with it. Returns once the first instances are up. */
    public Instances<Node> start(
            ForkScope scope, String name, Map<String, String> job, Consumer<Frame.Samples> reader) {
        scope.enter("starting the engine");
        Path log = scope.files().log();
        IntFunction<Nodes.Launch> launch =
                number -> EngineLaunch.of(descriptor, spec, scope.route().clientProperties(), name, job, number, log);
        IntFunction<Nodes.Launch> limited = number -> launch.apply(number)
                .behind(spec.cpuLimit()
                        .map(cores -> CpuLimit.prefix(cores, scope::onClose))
                        .orElse(List.of()));
        Nodes nodes = scope.nodes();
        List<Node> all = new ArrayList<>();
        Instances<Node> instances = new Instances<>(spec.faults(), (number, role, dead) -> {
            Node engine = dead.map(nodes::restart)
                    .orElseGet(() -> all.isEmpty()
                            ? nodes.start(limited.apply(number), spec.timing().stallLimit())
                            : nodes.startBeside(all.get(0), limited.apply(number)));
            all.add(engine);
            engine.onSamples(reader);
            // On a cluster this JVM only submits, and its CPU time must not pass for the engine's.
            scope.vitals().add(descriptor.remote(spec.engine()).isPresent() ? "driver" : role, engine);
            scope.onClose(engine::close);
            return engine;
        });
        instances.startAll();
        for (Node engine : all) {
            ChildSettings started =
                    new ChildSettings(engine.awaitStart(spec.timing().startTimeout()));
            EngineLaunch.facts(launch.apply(0), started).forEach(scope::note);
            Map<String, String> decisive = started.under(EngineMain.DECISIVE);
            if (!decisive.isEmpty() && spec.workload().stateful().isPresent()) {
                scope.note("engineSettings", decisive);
            }
        }
        return instances;
    }

    /** For the first instance, once that has started. */
    public StepListener recording(ForkScope scope, Supplier<Node> engine) {
        Duration limit = spec.timing().startTimeout();
        BiConsumer<String, String> ask =
                (command, file) -> engine.get().ask(command, Map.of(EngineMain.FILE, file), limit);
        return FlightRecording.of(spec.output(), scope.files(), ask);
    }
}
