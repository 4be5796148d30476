package bench.runner;

import bench.api.Workload;
import bench.api.internal.Causes;
import bench.api.internal.ChildJob;
import bench.api.internal.Payloads;
import bench.api.internal.SampleRing;
import bench.api.internal.WallClock;
import bench.core.Text;
import bench.core.ledger.Ledger;
import bench.core.ledger.Phase;
import bench.core.ledger.Step;
import bench.core.result.Finding;
import bench.core.result.SpanStats;
import bench.core.scenario.ClusterSettings;
import bench.core.scenario.Durations;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.core.scenario.WorkloadRules;
import bench.producers.Sender;
import bench.runner.cluster.Advice;
import bench.runner.cluster.Disk;
import bench.runner.cluster.Handshake;
import bench.runner.cluster.Lease;
import bench.runner.process.ChildProcess;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** A fork's messages on their way: feeds the ledger from the sender, the engine and the outputs, and notices when one stalls. */
final class Traffic {
    /** Sending stops before the messages in flight fill half of the heap. */
    private static final long MAX_HELD =
            Math.min(16_000_000, Runtime.getRuntime().maxMemory() / 2 / 110);

    final Ledger ledger;
    final Sender sender;
    final ChildProcess engine;
    final Optional<BackgroundTopic> background;

    private final Fork fork;
    private final @Nullable Outputs outputs;
    private final BitSet markedPartitions = new BitSet();
    private final Stall acks;
    private final Stall reads;
    private final Stall writes;
    private final Stopwatch sinceStatus = new Stopwatch();
    private long sendsAtStatus;
    private DoubleSupplier fraction = () -> Double.NaN;
    private @Nullable Phase shownPhase;
    private boolean draining;
    private final Supplier<String> disk;
    private String noRoom = "";

    /** Returns once a marker has come back from every partition. */
    static Traffic open(Fork fork) {
        Traffic traffic = new Traffic(fork);
        fork.watch(traffic::check);
        traffic.awaitMarkers();
        return traffic;
    }

    private Traffic(Fork fork) {
        this.fork = fork;
        fork.enter("preparing the topic");
        Lease lease = fork.newLease();
        Lease.Topic topic = fork.adopt(inputTopic(fork, lease));
        Scenario scenario = fork.scenario();
        boolean pipeline = WorkloadRules.of(scenario) == Workload.PIPELINE;
        Ledger opened = new Ledger(
                new Ledger.Setup(
                        topic.partitions(),
                        scenario.get(Settings.BLOCK_SIZE),
                        fork.cluster.process().isPresent(),
                        topic.appendTimes(),
                        scenario.get(Settings.RATE).scheduled(),
                        pipeline),
                fork.files);
        ledger = opened;
        disk = fork.cluster.process().isPresent()
                ? Disk.guard(scenario, fork.plan.messageBytes(), () -> opened.sends() - opened.answeredSends())
                : () -> "";
        fork.cluster.watchCommits(topic, opened::committed);
        lease.trimmer(topic, Disk.recordBytes(scenario, fork.plan.messageBytes()), opened::readOffset)
                .ifPresent(fork::watch);

        Map<String, String> job = new HashMap<>(Map.of(ChildJob.RUN, lease.run(), ChildJob.TOPIC, topic.name()));
        outputs = pipeline ? openOutputs(fork, lease, job) : null;
        background = BackgroundTopic.open(fork, lease);
        engine = fork.startEngine(lease, job, rows -> {});
        try {
            sender = new Sender(
                    fork.plan.target(fork.cluster, topic.name()),
                    fork.plan.payloads(lease.run()),
                    scenario.get(Settings.SEED));
        } catch (KafkaException e) {
            throw new RunFailure(Finding.Kind.FAILED, "The producer could not start: " + Causes.describe(e), e);
        }
        fork.onClose(sender::close);
        acks = new Stall(scenario.get(Settings.STALL_TIMEOUT));
        reads = new Stall(scenario.get(Settings.STALL_TIMEOUT));
        writes = new Stall(scenario.get(Settings.STALL_TIMEOUT));
    }

    private static Lease.Topic inputTopic(Fork fork, Lease lease) {
        Lease.Topic topic = lease.topic(ClusterSettings.TOPIC, "");
        if (fork.cluster.shared()) {
            Payloads payloads = fork.plan.payloads(lease.run());
            byte[] marker = payloads.marker();
            payloads.stamp(marker, WallClock.micros());
            topic = Handshake.with(
                    topic,
                    fork.cluster,
                    fork.supervisor(),
                    marker,
                    fork.scenario().get(Settings.START_TIMEOUT));
        }
        if (!topic.appendTimes()) {
            fork.workshop
                    .progress()
                    .warn("The topic " + topic.name()
                            + " does not have LogAppendTime, so there is no append-read and no text block.");
        }
        return topic;
    }

    private static Outputs openOutputs(Fork fork, Lease lease, Map<String, String> job) {
        Lease.Topic topic = lease.topic(ClusterSettings.OUTPUT_TOPIC, "-out");
        job.put(ChildJob.OUTPUT_TOPIC, topic.name());
        Outputs opened = new Outputs(
                fork.cluster.clientProperties(),
                topic.name(),
                topic.partitions(),
                lease.run(),
                fork.supervisor(),
                fork.scenario().get(Settings.START_TIMEOUT));
        fork.onClose(opened::close);
        opened.awaitPosition();
        lease.trimmer(topic, Payloads.MIN_BYTES_WITH_PERSON, opened::readOffset).ifPresent(fork::watch);
        return opened;
    }

    private void awaitMarkers() {
        int partitions = ledger.setup().partitions();
        Duration limit = fork.scenario().get(Settings.START_TIMEOUT);
        engine.onSamples(this::takeReads);
        sender.sendMarkers();
        if (!fork.supervisor()
                .within(
                        limit,
                        () -> markedPartitions.cardinality() == partitions
                                && (outputs == null || outputs.markerSeen()))) {
            throw engine.failure(
                    Finding.Kind.HUNG,
                    (markedPartitions.cardinality() == partitions
                                    ? "had written nothing"
                                    : "had read from " + markedPartitions.cardinality() + " of " + partitions
                                            + " partitions")
                            + " after " + Durations.format(limit),
                    "");
        }
    }

    /** Names a phase, and from now on shows this step's figures and this share as done. */
    void enter(String description, Phase phase, DoubleSupplier done) {
        fork.enter(description);
        shownPhase = phase;
        fraction = done;
    }

    boolean piledUp() {
        return !noRoom.isEmpty();
    }

    /** Why no more can be sent; empty while there is room. */
    String noRoom() {
        return noRoom;
    }

    /**
     * Stops sending, and waits until the engine has read everything or has been reading for the drain timeout.
     * Returns whether it reached the end, and its outputs have stopped coming.
     */
    boolean drain() {
        sender.apply();
        draining = true;
        fork.supervisor().until(sender::finished);
        boolean reached = fork.supervisor().within(fork.scenario().get(Settings.DRAIN_TIMEOUT), ledger::caughtUp);
        if (!reached) {
            // Only an engine that is still reading is slow. One that is not has hung, which the check will say.
            long readsAtLimit = ledger.reads();
            fork.supervisor()
                    .until(() -> ledger.caughtUp()
                            || (ledger.reads() > readsAtLimit && ledger.answeredSends() == ledger.sends()));
            reached = ledger.caughtUp();
        }
        if (reached && outputs != null) {
            fork.supervisor().until(() -> ledger.outputs() >= ledger.reads() || writes.stalled(ledger.outputs(), true));
        }
        // The commits and vitals of the last moments are in the children's next report.
        fork.supervisor().within(Duration.ofMillis(250), () -> false);
        fork.supervisor().within(Duration.ofSeconds(5), ledger::knowsCommitsOfReads);
        draining = false;
        return reached;
    }

    private void takeReads(long[] rows) {
        sender.drainTo(ledger);
        for (int at = 0; at < rows.length; at += SampleRing.WIDTH) {
            int partition = (int) rows[at + 1];
            try {
                if (rows[at] >= 0) {
                    ledger.read(rows[at], partition, rows[at + 2], rows[at + 3], rows[at + 4]);
                } else {
                    markedPartitions.set(
                            Objects.checkIndex(partition, ledger.setup().partitions()));
                }
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw engine.failure(Finding.Kind.FAILED, "reported nonsense", String.valueOf(e.getMessage()));
            }
        }
    }

    private void check() {
        Optional<Throwable> failure = sender.failure();
        sender.drainTo(ledger);
        if (outputs != null) {
            outputs.drainTo(ledger, sender);
        }
        ledger.advance(WallClock.micros());
        if (failure.isPresent()) {
            throw fork.supervisor()
                    .failure(Finding.Kind.SEND_FAILED, "A send failed", ": " + Advice.explain(failure.get()));
        }
        noRoom = ledger.held() > MAX_HELD ? "too many messages had piled up" : disk.get();
        checkProgress();
        if (shownPhase != null && sinceStatus.passed(Duration.ofSeconds(1))) {
            showStatus(shownPhase);
        }
    }

    private void checkProgress() {
        long unanswered = ledger.sends() - ledger.answeredSends();
        if (acks.stalled(ledger.answeredSends(), unanswered > 0)) {
            throw fork.supervisor()
                    .failure(
                            Finding.Kind.HUNG,
                            "The broker hung",
                            ": no ack " + acks.forHowLong() + ". The logs are in "
                                    + fork.files.log().getParent());
        } else if (reads.stalled(ledger.reads(), ledger.backlog() > unanswered && !ledger.caughtUp())) {
            throw engine.failure(
                    Finding.Kind.HUNG,
                    "hung",
                    "it read nothing " + reads.forHowLong() + ", with " + Text.count(ledger.backlog())
                            + " messages waiting");
        } else if (outputs != null
                && writes.stalled(ledger.outputs(), ledger.outputs() < ledger.reads())
                && !draining) {
            throw engine.failure(Finding.Kind.HUNG, "hung", "it wrote nothing " + writes.forHowLong());
        }
    }

    private void showStatus(Phase phase) {
        String span = ledger.setup().headline().label();
        SpanStats latest = ledger.last(phase)
                .map(Step::closedSeconds)
                .filter(seconds -> !seconds.isEmpty())
                .map(seconds -> seconds.get(seconds.size() - 1).get(span))
                .orElse(null);
        fork.workshop
                .progress()
                .status(new Progress.Status(
                        fraction.getAsDouble(),
                        (ledger.sends() - sendsAtStatus) / sinceStatus.seconds(),
                        ledger.unfinished(),
                        span,
                        latest));
        sendsAtStatus = ledger.sends();
        sinceStatus.restart();
    }
}
