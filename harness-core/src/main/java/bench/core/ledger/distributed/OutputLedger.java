package bench.core.ledger.distributed;

import static java.util.Objects.requireNonNull;

import bench.core.ledger.Delivery;
import bench.core.ledger.DeliverySpans;
import bench.core.ledger.Ledger;
import bench.core.ledger.LedgerSetup;
import bench.core.ledger.Recorder;
import bench.core.ledger.SendBook;
import bench.core.ledger.Sighting;
import bench.core.ledger.Step;
import bench.core.ledger.TopicBook;
import bench.core.ledger.fault.FaultTimeline;
import bench.core.result.Answers;
import bench.core.result.Details;
import bench.core.result.Phase;
import bench.core.spec.RunSpec;
import bench.core.summary.Count;
import bench.core.summary.Floors;
import bench.core.summary.Summary;
import bench.core.summary.Tally;
import bench.core.workload.Oracle;
import bench.core.workload.SeenByOutputs;
import bench.core.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A load worker's ledger where outputs are followed. An ordinary {@link Ledger} holds each of its own messages until the
 * output has been seen or given up, whichever worker read that. The spans also go into the second in which they ended.
 */
public final class OutputLedger implements SendBook {
    /**
     * What became of its messages in the last measured step.
     *
     * @param summary its partitions and backlogs
     * @param floors of the partitions in which it had too few messages to tell a backlog
     * @param broker null unless the inputs have the broker's timestamps
     * @param timeline null without faults
     * @param topics null unless an input can take several ways
     */
    public record Account(
            Map<Count, Long> counts,
            Details.OutputCounts outputs,
            Answers answers,
            Summary.Packed summary,
            Map<Integer, Floors.Lane> floors,
            Details.@Nullable BrokerClock broker,
            FaultTimeline.@Nullable Packed timeline,
            TopicBook.@Nullable Packed topics) {
        static final Account NONE = new Account(
                Map.of(),
                new Details.OutputCounts(0, 0, 0, 0, 0),
                new Answers(0, 0),
                Summary.none(0).packed(),
                Map.of(),
                null,
                null,
                null);
    }

    private static final List<Count> OUTCOMES = List.of(Count.READ, Count.UNREAD, Count.MISSING, Count.DUPLICATE);

    /** For an output that another worker has read to be told of, so that the first of an input's counts. Its second is open for longer. */
    private static final long REORDERING_MICROS = 300_000;

    private record Seen(
            Oracle.Output output, String topic, boolean deadLetter, long writtenMillis, long seenMicros, long order) {}

    public final Ledger ledger;
    private final LoadLedger sends;
    private final OpenSeconds openSeconds;
    private final Optional<TopicBook> book;
    private final long heldMicros;
    private final Queue<Seen> held =
            new PriorityQueue<>(Comparator.comparingLong(Seen::seenMicros).thenComparingLong(Seen::order));
    private long told;

    private long expectedMicros = Long.MAX_VALUE;

    /** Takes the ledger of the worker's sends, which it feeds. */
    public OutputLedger(
            MergedLedger.Setup setup,
            RunSpec spec,
            LoadLedger sends,
            OpenSeconds openSeconds,
            Optional<TopicBook> book) {
        this.sends = sends;
        this.openSeconds = openSeconds;
        this.heldMicros = setup.numbering().workers() > 1 ? REORDERING_MICROS : 0;
        this.book = book;
        Workload workload = SeenByOutputs.of(spec.workload(), spec.timing().stallLimit());
        ledger = new Ledger(
                new LedgerSetup(
                        setup.numbering().partitions(),
                        Integer.MAX_VALUE,
                        false,
                        setup.appendTimes(),
                        setup.scheduled(),
                        workload,
                        1,
                        setup.anyOrder(),
                        spec.faults().outage(),
                        Optional.empty()),
                book.<Recorder>map(own -> own).orElse(Recorder.NONE));
    }

    /** A measurement will start at this time. */
    public void expectMeasurement(long startMicros) {
        expectedMicros = startMicros;
        book.ifPresent(TopicBook::reset);
    }

    @Override
    public void beginStep(Phase phase, long startMicros) {
        sends.beginStep(phase, startMicros);
        ledger.beginStep(phase, startMicros);
    }

    @Override
    public void sent(long seq, int partition, long dueMicros, long sentMicros, long expectedAnswer) {
        sends.sent(seq, partition, dueMicros, sentMicros, expectedAnswer);
        ledger.sent(seq, partition, dueMicros, sentMicros, expectedAnswer);
    }

    @Override
    public void acked(long seq, long offset, long appendMillis, long ackMicros) {
        sends.acked(seq, offset, appendMillis, ackMicros);
        ledger.acked(seq, offset, appendMillis, ackMicros);
        timeIfComplete(seq);
    }

    @Override
    public void failed(long seq) {
        sends.failed(seq);
        ledger.failed(seq);
    }

    @Override
    public void markerAcked(long sentMicros, long appendMillis, long ackMicros) {
        ledger.markerAcked(sentMicros, appendMillis, ackMicros);
    }

    /** Takes an output of one of its own messages, by that one's {@code seq}. */
    public void seen(Oracle.Output output, String topic, boolean deadLetter, long writtenMillis, long seenMicros) {
        held.add(new Seen(output, topic, deadLetter, writtenMillis, seenMicros, told++));
    }

    private void bookUntil(long micros) {
        while (!held.isEmpty() && held.element().seenMicros() <= micros) {
            book(held.remove());
        }
    }

    private void book(Seen seen) {
        long seq = seen.output().seq();
        Delivery delivery = ledger.inFlight(seq);
        boolean first = delivery != null && !delivery.has(Delivery.Field.SEEN);
        long before = ledger.reads();
        book.ifPresent(own -> own.seen(new Sighting(seq, seen.topic(), 0, 0, seen.seenMicros())));
        if (seen.deadLetter()) {
            ledger.deadLetter(seen.output(), seen.seenMicros());
        } else {
            ledger.output(seen.output(), seen.writtenMillis(), seen.seenMicros());
        }
        openSeconds.at(seen.seenMicros(), sends.isMeasured(seq)).add(Count.READ, ledger.reads() - before);
        if (first) {
            timeIfComplete(seq);
        }
    }

    /** The output may come before the ack, which tells when the input was appended. */
    private void timeIfComplete(long seq) {
        Delivery delivery = requireNonNull(ledger.inFlight(seq));
        if (delivery.has(Delivery.Field.SEEN) && delivery.has(Delivery.Field.OUTCOME) && !delivery.deadLettered()) {
            Tally second = openSeconds.at(delivery.get(Delivery.Field.SEEN), sends.isMeasured(seq));
            DeliverySpans.recordOutput(
                    delivery, ledger.brokerMicros(), (span, partition, group, micros) -> second.record(span, micros));
        }
    }

    /** Accounts for the oldest messages, as far as they are complete or given up. */
    public void advance(long nowMicros) {
        bookUntil(nowMicros - heldMicros);
        ledger.advance(nowMicros - heldMicros);
        book.ifPresent(
                own -> own.forgetBefore(ledger.sends() - ledger.outstanding().held()));
    }

    /** The job has answered, in every partition, a trial input that followed the last message of every worker. */
    public void reachedEnd(long atMicros) {
        bookUntil(Long.MAX_VALUE);
        long before = ledger.reads();
        ledger.reachedEnd(atMicros);
        openSeconds.at(atMicros, false).add(Count.READ, ledger.reads() - before);
    }

    /** Nothing until the worker has come to the measured load that it expects. */
    public Optional<Step> measured() {
        return ledger.steps().last(Phase.MEASURE).filter(step -> step.startMicros() >= expectedMicros);
    }

    /** Accounts for everything as it stands. Takes whether the outputs had their time to come. */
    public Account settle(boolean drained) {
        bookUntil(Long.MAX_VALUE);
        ledger.finish(drained);
        return measured().isPresent() ? accountOf(ledger.summary()) : Account.NONE;
    }

    private Account accountOf(Summary step) {
        Details details = new Details(step.details);
        return new Account(
                OUTCOMES.stream().collect(Collectors.toMap(count -> count, step.total::get)),
                details.find(Details.OutputCounts.class).orElseThrow(),
                details.find(Answers.class).orElseThrow(),
                step.packed(),
                measured().orElseThrow().floors.unjudged(),
                details.find(Details.BrokerClock.class).orElse(null),
                ledger.steps()
                        .ticks
                        .map(ticks -> ticks.packed(step.endMicros()))
                        .orElse(null),
                book.map(TopicBook::packed).orElse(null));
    }
}
