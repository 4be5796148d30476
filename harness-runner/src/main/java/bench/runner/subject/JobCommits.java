package bench.runner.subject;

import static java.util.Objects.requireNonNull;

import bench.core.explain.WireEvent;
import bench.core.ledger.CommitSpacing;
import bench.core.ledger.Delivery;
import bench.core.ledger.Ledger;
import bench.core.ledger.TopicBook;
import bench.core.spec.InputTopics;
import bench.core.summary.Summary;
import bench.producers.SendLog;
import bench.runner.process.FailureSource;
import bench.runner.scope.ForkScope;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.RecordMetadata;

/** A job's answers as the commits of its offsets, which the relay hears. Each input is read when a commit first covers it. */
final class JobCommits implements JobAnswers, SendLog.Offsets {
    /** An input's ack may come after its commit. */
    private static final long KEPT_MICROS = 5_000_000;

    private final InputTopics inputs;
    private final Queue<WireEvent.Call> heard = new ConcurrentLinkedQueue<>();

    /** For each partition, by offset: a {@code seq}, or for a trial, -1 less its count. */
    private final List<NavigableMap<Long, Long>> uncommitted;

    /** For each partition, when each offset was committed. */
    private final List<NavigableMap<Long, Long>> commits;

    private final AtomicLongArray trials;
    private final CommitSpacing spacing;
    private final TopicWatch byTopic;

    JobCommits(ForkScope scope, InputTopics inputs) {
        this.inputs = inputs;
        this.uncommitted = Stream.<NavigableMap<Long, Long>>generate(ConcurrentSkipListMap::new)
                .limit(inputs.partitions())
                .toList();
        this.commits = Stream.<NavigableMap<Long, Long>>generate(TreeMap::new)
                .limit(inputs.partitions())
                .toList();
        this.trials = new AtomicLongArray(inputs.partitions());
        this.spacing = new CommitSpacing(inputs.partitions());
        this.byTopic =
                new TopicWatch(TopicBook.ofInputs(inputs, false, scope.cluster().reportsCommits()));
        scope.route().onRequest(event -> {
            if (event instanceof WireEvent.Call call && !call.committed().isEmpty()) {
                heard.add(call);
            }
        });
    }

    @Override
    public void add(RecordMetadata written, long seq) {
        uncommitted.get(inputs.numberOf(written.topic(), written.partition())).put(written.offset(), seq);
    }

    @Override
    public void addMarker(RecordMetadata written) {
        add(written, -1 - trials.getAndIncrement(inputs.numberOf(written.topic(), written.partition())));
    }

    @Override
    public Map<String, String> variables() {
        return Map.of();
    }

    @Override
    public SendLog.Offsets offsets() {
        return this;
    }

    @Override
    public void drainTo(Ledger ledger, SendLog sends, Markers markers, FailureSource job) {
        for (WireEvent.Call call = heard.poll(); call != null; call = heard.poll()) {
            note(call);
        }
        for (int partition = 0; partition < inputs.partitions(); partition++) {
            NavigableMap<Long, Long> times = commits.get(partition);
            Map<Long, Long> covered = times.isEmpty()
                    ? Map.of()
                    : new TreeMap<>(uncommitted.get(partition).headMap(times.lastKey()));
            // After they were looked up, so that the ledger has the send of each.
            sends.drainTo(ledger);
            for (Map.Entry<Long, Long> record : covered.entrySet()) {
                uncommitted.get(partition).remove(record.getKey());
                if (record.getValue() < 0) {
                    markers.answer(partition, -1 - record.getValue());
                } else {
                    ledger.read(
                            record.getValue(),
                            partition,
                            record.getKey(),
                            Delivery.UNKNOWN,
                            requireNonNull(times.higherEntry(record.getKey())).getValue());
                }
            }
        }
    }

    /** A commit counts from when the job sent it, since the job was done by then. */
    private void note(WireEvent.Call call) {
        long atMicros = call.timing().begun();
        call.committed().forEach((partition, offset) -> {
            int number = inputs.numberOf(partition.topic(), partition.partition());
            if (number >= 0 && commits.get(number).ceilingKey(offset) == null) {
                NavigableMap<Long, Long> times = commits.get(number);
                times.put(offset, atMicros);
                while (times.firstEntry().getValue() < atMicros - KEPT_MICROS) {
                    times.pollFirstEntry();
                }
            }
        });
    }

    @Override
    public void message(Delivery delivery) {
        spacing.message(delivery);
        byTopic.message(delivery);
    }

    @Override
    public void beforeStep() {
        spacing.reset();
        byTopic.beforeStep();
    }

    @Override
    public void addTo(Summary step) {
        spacing.addTo(step);
        byTopic.addTo(step);
    }

    @Override
    public Optional<Trials.Mismatch> mismatch() {
        return Optional.empty();
    }

    @Override
    public String silence() {
        return "committed no offsets. Under --outputs none it must commit them to Kafka, outside a transaction";
    }
}
