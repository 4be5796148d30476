package bench.runner.fork;

import bench.api.internal.ChildJob;
import bench.api.internal.Frame;
import bench.api.internal.Payloads;
import bench.api.internal.WallClock;
import bench.core.ledger.Ledger;
import bench.core.ledger.Measurement;
import bench.core.result.Cores;
import bench.core.result.Finding;
import bench.core.spec.ClusterSettings;
import bench.core.spec.Durations;
import bench.core.spec.Load;
import bench.core.spec.Rate;
import bench.core.spec.Scenario;
import bench.core.spec.Settings;
import bench.core.spec.Workload;
import bench.producers.SendLog;
import bench.producers.Sender;
import bench.runner.kafka.Disk;
import bench.runner.kafka.Handshake;
import bench.runner.kafka.Topics;
import bench.runner.process.Node;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;

/** The way of a fork's messages: sender, topic, engine and output topic, each wired to the ledger. */
final class Circuit {
    final Traffic traffic;
    final Node engine;
    private final Stage stage;
    private final Ledger ledger;
    private final SendLog sends;
    private final Sender sender;
    private final Optional<Outputs> outputs;
    private final Optional<BackgroundTopic> background;
    private final BitSet markedPartitions = new BitSet();

    Circuit(Stage stage, Plan plan) {
        this.stage = stage;
        stage.enter("preparing the topic");
        Scenario scenario = plan.scenario();
        Workload workload = scenario.workload();
        Topics topics = stage.newTopics(plan.engine());
        Payloads payloads = plan.payloads(topics.run());
        Topics.Topic topic = stage.adopt(inputTopic(stage, topics, payloads));
        boolean ownBroker = stage.cluster.process().isPresent();
        Ledger book = new Ledger(
                new Ledger.Setup(
                        topic.partitions(),
                        scenario.get(Settings.BLOCK_SIZE),
                        ownBroker,
                        topic.appendTimes(),
                        scenario.get(Settings.RATE).scheduled(),
                        workload),
                stage.files);
        ledger = book;
        Supplier<String> disk = ownBroker
                ? Disk.guard(scenario, plan.messageBytes(), () -> book.sends() - book.answeredSends())
                : () -> "";
        stage.onClose(stage.cluster.watchCommits(topic, book::committed));
        stage.watch(topics.trimmer(topic, plan.bytesOnDisk(), book::readOffset));

        Map<String, String> job = new HashMap<>(Map.of(ChildJob.RUN, topics.run(), ChildJob.TOPIC, topic.name()));
        outputs = workload.oracle().map(oracle -> new Outputs(stage, topics, oracle));
        outputs.ifPresent(opened -> job.put(ChildJob.OUTPUT_TOPIC, opened.topic));
        background = scenario.find(Settings.BACKGROUND_PARTITIONS)
                .filter(count -> count > 0)
                .map(count -> new BackgroundTopic(stage, plan, topics, count));
        engine = stage.startEngine(plan.engine(), topics, job, (seq, partition, offset, appendMillis, atMicros) -> {});
        sends = new SendLog(workload.oracle()
                .<LongUnaryOperator>map(oracle -> sentMicros -> oracle.expected(payloads, sentMicros))
                .orElse(sentMicros -> 0));
        sender = Senders.open(plan.target(stage.cluster, topic), payloads, sends);
        stage.onClose(sender::close);
        traffic = new Traffic(
                stage.supervisor,
                stage.title(),
                book,
                sender,
                new Watchdog(
                        stage.supervisor, book, engine, disk, scenario.get(Settings.STALL_TIMEOUT), stage.files.log()),
                scenario.get(Settings.DRAIN_TIMEOUT));
        engine.onSamples(this::takeReads);
        stage.watch(this::check);
    }

    private static Topics.Topic inputTopic(Stage stage, Topics topics, Payloads payloads) {
        Topics.Topic topic = topics.topic(ClusterSettings.TOPIC, "");
        if (stage.cluster.shared()) {
            byte[] marker = payloads.marker();
            payloads.stamp(marker, WallClock.micros());
            topic = Handshake.with(
                    topic, stage.cluster, stage.supervisor, marker, stage.scenario.get(Settings.START_TIMEOUT));
        }
        if (!topic.appendTimes()) {
            stage.supervisor
                    .progress()
                    .warn("The topic " + topic.name()
                            + " does not have LogAppendTime, so there is no append-read and no text block.");
        }
        return topic;
    }

    /** Returns once a marker has come back from every partition, and the job has written an output. */
    void awaitMarkers() {
        int partitions = ledger.setup().partitions();
        Duration limit = stage.scenario.get(Settings.START_TIMEOUT);
        markedPartitions.clear();
        sender.sendMarkers();
        if (!stage.supervisor.within(
                limit,
                () -> markedPartitions.cardinality() == partitions
                        && outputs.map(Outputs::markerSeen).orElse(true))) {
            int marked = markedPartitions.cardinality();
            throw engine.failure(
                    Finding.Kind.HUNG,
                    (marked == partitions
                                    ? "had written nothing"
                                    : "had read from " + marked + " of " + partitions + " partitions")
                            + " after " + Durations.format(limit),
                    "");
        }
    }

    /** Applies the load after a lead-in at its rate, and leaves the cool-down running. */
    void measure(String description, Duration leadIn, Load load) {
        traffic.begin(description, leadIn, load);
        stage.vitals.start();
        Supplier<Cores> cores = stage.spinners.watchCores();
        background.ifPresent(BackgroundTopic::start);
        traffic.awaitEnd(load);
        stage.vitals.stop(cores.get());
        background.ifPresent(BackgroundTopic::stop);
        traffic.coolDown();
    }

    /** Returns whether the engine reached the end, once every process has told what it saw until then. */
    boolean drain() {
        boolean reached = traffic.drain();
        stage.vitals.awaitReports(stage.supervisor);
        stage.supervisor.within(Duration.ofSeconds(5), ledger::knowsCommitsOfReads);
        return reached;
    }

    Measurement account(Rate rate) {
        sends.drainTo(ledger);
        ledger.finish(traffic.drained());
        return Measurement.of(
                ledger,
                new Measurement.Conditions(
                        rate,
                        traffic.cutShort(),
                        background.map(BackgroundTopic::figures).orElse(null),
                        stage.failure),
                stage.vitals.over(ledger.originMicros(), ledger.measuredStretch()));
    }

    /** The sends come first, since a message may be read before its send has reached the ledger. */
    private void takeReads(Frame.Samples samples) {
        sends.drainTo(ledger);
        try {
            samples.forEach((seq, partition, offset, appendMillis, readMicros) -> {
                if (seq >= 0) {
                    ledger.read(seq, partition, offset, appendMillis, readMicros);
                } else {
                    markedPartitions.set(
                            Objects.checkIndex(partition, ledger.setup().partitions()));
                }
            });
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw engine.failure(Finding.Kind.FAILED, "reported nonsense", String.valueOf(e.getMessage()));
        }
    }

    private void check() {
        sends.drainTo(ledger);
        outputs.ifPresent(opened -> opened.drainTo(ledger, sends));
        ledger.advance(stage.supervisor.nowMicros());
        Senders.check(sender, stage.supervisor, "A send failed");
        traffic.check();
    }
}
