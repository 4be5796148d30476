package bench.runner;

import bench.api.internal.WallClock;
import bench.core.Text;
import bench.core.UsageError;
import bench.core.format.ForkFiles;
import bench.core.health.ObservationDiagnosis;
import bench.core.ledger.Observation;
import bench.core.observe.KeySpec;
import bench.core.observe.Matchmaker;
import bench.core.observe.Sighting;
import bench.core.result.Counts;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.scenario.Durations;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.core.scenario.WorkloadRules;
import bench.core.scenario.WorkloadSettings;
import bench.runner.cluster.Cluster;
import bench.runner.cluster.ClusterView;
import bench.runner.cluster.Contact;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.TimestampType;

/** What {@code bench observe} does: a step with no load, on two topics of someone else's job. It only ever reads. */
public final class Observer {
    private static final int MAX_HELD =
            (int) Math.min(20_000_000, Runtime.getRuntime().maxMemory() / 2 / 400);

    /** Polls that wait for the matcher hold at most this much. */
    private static final int MAX_QUEUED_BYTES = 128 << 20;

    private record Polled(ConsumerRecords<byte[], byte[]> records, long atMicros, int bytes) {}

    private final Scenario scenario;
    private final String inputTopic;
    private final KeySpec inputKey;
    private final KeySpec outputKey;
    private final BlockingQueue<Polled> polls = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MAX_QUEUED_BYTES);
    private final Map<String, Object> environment = Machine.facts();
    private long endMicros = Long.MAX_VALUE;

    /** Throws {@link UsageError} for a wrong setting. */
    public Observer(Scenario given) {
        this.scenario = WorkloadRules.observing(given);
        this.inputTopic = scenario.get(WorkloadSettings.INPUT_TOPIC);
        this.inputKey = new KeySpec("--input-key", scenario.get(WorkloadSettings.INPUT_KEY));
        this.outputKey = new KeySpec("--output-key", scenario.get(WorkloadSettings.OUTPUT_KEY));
        PropertyChecks.checkObserver(scenario);
    }

    public void run(Workshop workshop) {
        String name = scenario.get(WorkloadSettings.NAME);

        try (Cluster cluster = Cluster.start(scenario, workshop);
                ClusterView view = new ClusterView(cluster, workshop, scenario)) {
            List<TopicPartition> inputs = view.partitionsOf("--input-topic", inputTopic);
            List<TopicPartition> outputs =
                    view.partitionsOf("--output-topic", scenario.get(WorkloadSettings.OUTPUT_TOPIC));
            Map<String, String> properties = new HashMap<>(cluster.clientProperties());
            properties.putAll(scenario.get(Settings.CONSUMER_PROPERTY));
            environment.putAll(cluster.facts());
            boolean midStream =
                    view.writtenSince(inputs, Instant.now().minus(scenario.get(WorkloadSettings.MATCH_TIMEOUT)));
            List<TopicPartition> both =
                    Stream.concat(inputs.stream(), outputs.stream()).toList();
            try (TopicTap tap = new TopicTap(properties, both, scenario.get(Settings.START_TIMEOUT), this::queue)) {
                tap.awaitPosition(workshop.supervisor());
                try (ForkFiles files = workshop.folder().newFork(name, false)) {
                    workshop.enter(name, "observing");
                    Result result = observe(workshop, view.keepContact(both), tap, files, inputs.size(), midStream);
                    files.save(result);
                    workshop.progress().finished(result, files);
                }
            }
        }
    }

    private Result observe(
            Workshop workshop, Contact contact, TopicTap tap, ForkFiles files, int partitions, boolean midStream) {
        ResultBuilder result =
                new ResultBuilder(Result.LATENCY, files, Instant.now(), scenario, environment, workshop.secrets());
        long startMicros = WallClock.micros();
        endMicros = scenario.find(Settings.DURATION)
                .map(duration -> startMicros + Durations.micros(duration))
                .orElse(Long.MAX_VALUE);
        Observation observation = new Observation(
                partitions,
                scenario.get(Settings.BLOCK_SIZE),
                scenario.get(WorkloadSettings.OUTPUT_TIME).equals("arrival"),
                startMicros,
                files);
        Matchmaker matchmaker = new Matchmaker(observation, scenario.get(WorkloadSettings.MATCH_TIMEOUT), startMicros);
        Supervisor supervisor = workshop.supervisor();
        Stopwatch sinceShown = new Stopwatch();
        AtomicLong inputsShown = new AtomicLong();
        Supplier<Result.Cores> watch = Machine.watchCores();
        try (contact) {
            supervisor.until(() -> {
                tap.check(supervisor);
                long heardUntil = feed(matchmaker);
                if (matchmaker.held() > MAX_HELD) {
                    throw supervisor.failure(
                            Finding.Kind.OVERFLOW,
                            "Memory ran short",
                            ": " + Text.count(matchmaker.held()) + " records are within --match-timeout. Lower it.");
                } else if (sinceShown.passed(Duration.ofSeconds(1))) {
                    double perSecond =
                            (observation.inputs() - inputsShown.getAndSet(observation.inputs())) / sinceShown.seconds();
                    sinceShown.restart();
                    double elapsed = (double) (WallClock.micros() - startMicros);
                    workshop.progress()
                            .status(new Progress.Status(
                                    endMicros == Long.MAX_VALUE ? Double.NaN : elapsed / (endMicros - startMicros),
                                    perSecond,
                                    matchmaker.waiting(),
                                    observation.headline().label(),
                                    observation.lastSecond().orElse(null)));
                }
                return heardUntil >= endMicros && matchmaker.waiting() == 0;
            });
        } catch (RunFailure failure) {
            // Ctrl-C is an ordinary way to end. The inputs still waiting are left out of the figures, and counted.
            feed(matchmaker);
            endMicros = Math.min(endMicros, WallClock.micros());
            if (!failure.interrupted()) {
                result.findings.add(failure.finding());
            }
        }
        Result.Matching matching = matchmaker.finish();
        Result.Cores cores = watch.get();
        result.cores = cores.equals(Result.Cores.UNKNOWN) ? null : cores;
        // A cluster that has gone for good is the failure's own evidence.
        Duration outage = result.findings.isEmpty() ? contact.longestOutage() : Duration.ZERO;
        result.findings.addAll(ObservationDiagnosis.of(
                observation, matching, new ObservationDiagnosis.Circumstances(midStream, outage, cores)));
        result.matching = matching;
        result.counts = new Counts(
                observation.inputs(),
                observation.inputs(),
                0,
                matching.matched(),
                matching.waiting(),
                0,
                0,
                0,
                observation.matchedByPartition());
        result.rate =
                new Result.Throughput(null, Math.round(observation.inputs() * 1e7 / (endMicros - startMicros)) / 10.0);
        result.warmup = new Result.Warmup(0, true);
        result.spans = observation.spans();
        result.headlines = List.of(observation.headline());
        result.blocks = observation.blocks();
        result.blockSpan = observation.headline();
        result.partitions = observation.partitions();
        result.intervals = observation.intervals(endMicros);
        return result.build();
    }

    private void queue(ConsumerRecords<byte[], byte[]> records, long atMicros) throws InterruptedException {
        long bytes = 200;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            bytes += 200L + record.serializedKeySize() + record.serializedValueSize();
        }
        Polled polled = new Polled(records, atMicros, (int) Math.min(MAX_QUEUED_BYTES, bytes));
        room.acquire(polled.bytes());
        polls.add(polled);
    }

    /** Returns the time of the last poll taken, or 0 if there was none. */
    private long feed(Matchmaker matchmaker) {
        List<Polled> taken = new ArrayList<>();
        polls.drainTo(taken);
        long heardUntil = 0;
        for (Polled polled : taken) {
            // A poll returns partition after partition, and a repeated key's turns go by time.
            StreamSupport.stream(polled.records().spliterator(), false)
                    .sorted(Comparator.comparingLong(ConsumerRecord::timestamp))
                    .forEach(record -> take(matchmaker, record, polled.atMicros()));
            matchmaker.expire(polled.atMicros());
            heardUntil = polled.atMicros();
            room.release(polled.bytes());
        }
        return heardUntil;
    }

    private void take(Matchmaker matchmaker, ConsumerRecord<byte[], byte[]> record, long atMicros) {
        boolean isInput = record.topic().equals(inputTopic);
        Sighting sighting = new Sighting(
                record.partition(),
                record.timestamp(),
                record.timestampType() == TimestampType.LOG_APPEND_TIME,
                atMicros,
                atMicros < endMicros);
        environment.putIfAbsent(isInput ? "inputTimestamps" : "outputTimestamps", record.timestampType().name);
        Optional<String> key = (isInput ? inputKey : outputKey)
                .of(
                        record.key(),
                        record.value(),
                        name -> Optional.ofNullable(record.headers().lastHeader(name))
                                .map(Header::value));
        if (isInput) {
            matchmaker.input(key, sighting);
        } else {
            matchmaker.output(key, sighting);
        }
    }
}
