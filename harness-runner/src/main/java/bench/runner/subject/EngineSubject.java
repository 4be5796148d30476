package bench.runner.subject;

import static java.util.Objects.requireNonNull;

import bench.api.internal.ChildJob;
import bench.api.internal.Frame;
import bench.core.ledger.Ledger;
import bench.core.result.Finding;
import bench.core.spec.InputTopics;
import bench.core.value.Durations;
import bench.core.workload.Oracle;
import bench.producers.Records;
import bench.producers.SendLog;
import bench.producers.Source;
import bench.runner.engine.EngineLaunch;
import bench.runner.kafka.Topics;
import bench.runner.process.Node;
import bench.runner.process.RunFailure;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A framework in a JVM of ours, whose probe tells of every read. */
final class EngineSubject implements Subject {

    private final ForkScope scope;
    private final Ledger ledger;
    private final SendLog sends;

    private final Optional<Outputs> outputs;
    private final Supplier<Instances<Node>> launcher;
    private final GroupWatch groups;
    private final List<StepListener> listeners;
    private final Duration startTimeout;
    private final int partitionsEach;
    private @Nullable Instances<Node> instances;

    /** The partitions of each group, one group after the other. */
    private final BitSet markedPartitions = new BitSet();

    private final BitSet groupsThatWrote = new BitSet();

    EngineSubject(
            ForkScope scope,
            EnginePlan plan,
            Wiring wiring,
            Records records,
            InputTopics inputs,
            StepListener byTopic) {
        this.partitionsEach = inputs.partitionsEach();
        this.scope = scope;
        this.ledger = wiring.ledger();
        this.startTimeout = plan.spec().timing().startTimeout();
        Topics topics = wiring.topics();
        Optional<Oracle> oracle = plan.spec().workload().oracle();
        sends = new SendLog(oracle.isPresent() ? records::expected : sentMicros -> 0, SendLog.Offsets.NOBODY);
        Map<String, String> job = EngineLaunch.jobOn(wiring.topic(), topics.run());
        job.put(ChildJob.TOPIC, String.join(",", inputs.names()));
        outputs = oracle.map(answers -> new Outputs(
                        scope, topics.outputs(), startTimeout, OutputTap.Reader.of(answers, topics.run()))
                .trimming(topics, answers.outputBytes()));
        outputs.ifPresent(
                opened -> job.put(ChildJob.OUTPUT_TOPIC, opened.topics.get(0).name()));
        launcher = () -> plan.start(scope, topics.name(), job, this::takeReads);
        groups = new GroupWatch(
                scope.supervisor(),
                plan,
                kind -> topics.describer(kind).now(),
                () -> EngineLaunch.rebalancesOf(instances().first(), startTimeout));
        listeners = Stream.concat(
                        Stream.of(
                                groups,
                                byTopic,
                                plan.recording(scope, () -> instances().first())),
                        outputs.stream())
                .toList();
    }

    @Override
    public void launch() {
        instances = launcher.get();
    }

    @Override
    public Instances<Node> instances() {
        return requireNonNull(instances);
    }

    @Override
    public SendLog sends() {
        return sends;
    }

    @Override
    public RunFailure failure(Finding.Kind kind, String what, String cause) {
        return instances().first().failure(kind, what, cause);
    }

    /** Once each group is stable, has read a marker from every partition, and has written an output. */
    @Override
    public void awaitReady(Source sender) {
        groups.awaitStable(partitionsEach, this);
        int groupCount = ledger.setup().groups();
        int partitions = ledger.setup().partitions() * groupCount;

        markedPartitions.clear();
        sender.sendMarkers();
        BooleanSupplier ready = () -> markedPartitions.cardinality() == partitions
                && (outputs.isEmpty() || groupsThatWrote.cardinality() == groupCount);
        if (!scope.supervisor().within(startTimeout, ready)) {
            int marked = markedPartitions.cardinality();
            String what = marked == partitions
                    ? "had written nothing"
                    : "had read from " + marked + " of " + partitions + " partitions";
            throw failure(Finding.Kind.HUNG, what + " after " + Durations.format(startTimeout), "");
        }
    }

    @Override
    public BooleanSupplier chase(Source sender) {
        if (!ledger.setup().workload().window().isZero()) {
            // Only later events end the last window.
            sender.sendMarkers();
        }
        return ledger.outstanding()::caughtUp;
    }

    @Override
    public void report() {
        outputs.ifPresent(opened -> opened.drainTo(
                ledger,
                sends,
                seen -> ledger.output(
                        seen.output(), seen.writtenMillis(), seen.sighting().atMicros()),
                marker -> groupsThatWrote.set(groupOf(marker.seq()))));
    }

    @Override
    public List<StepListener> listeners() {
        return listeners;
    }

    /** The probe numbers a marker by the group that read it. */
    private int groupOf(long marker) {
        return (int) Math.min(-1 - marker, ledger.setup().groups() - 1);
    }

    /** The sends come first, since a message may be read before its send has reached the ledger. */
    private void takeReads(Frame.Samples samples) {
        sends.drainTo(ledger);
        try {
            samples.forEach((seq, partition, offset, appendMillis, readMicros) -> {
                if (seq >= 0) {
                    ledger.read(seq, partition, offset, appendMillis, readMicros);
                } else {
                    markedPartitions.set(groupOf(seq) * ledger.setup().partitions()
                            + Objects.checkIndex(partition, ledger.setup().partitions()));
                }
            });
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            // It may come while the engine is still starting.
            String detail =
                    ": " + e.getMessage() + ". Its log is " + scope.files().log();
            throw scope.supervisor().failure(Finding.Kind.FAILED, "The engine reported nonsense", detail);
        }
    }
}
