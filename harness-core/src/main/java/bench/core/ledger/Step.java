package bench.core.ledger;

import static bench.core.ledger.Delivery.Field.APPEND_MILLIS;
import static bench.core.ledger.Delivery.Field.READ;
import static bench.core.ledger.Delivery.Field.SENT;

import bench.core.result.Answers;
import bench.core.result.Block;
import bench.core.result.Counts;
import bench.core.result.Details;
import bench.core.result.Phase;
import bench.core.result.Span;
import bench.core.summary.Count;
import bench.core.summary.Floors;
import bench.core.summary.LoadAccount;
import bench.core.summary.SendTimes;
import bench.core.summary.Summary;
import bench.core.summary.Tally;
import bench.core.summary.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The account of one load. Its figures are complete once {@link #closed}. */
public final class Step {
    private final Phase phase;
    private final LedgerSetup setup;
    private final Recorder recorder;
    private final Summary running;
    private final SpanBook spans;
    private final DeliverySpans.Book book = this::record;
    private final BreakdownTally breakdown = new BreakdownTally();
    public final Floors floors;
    private final Optional<StageBook> stages;
    private final List<LongSummaryStatistics> blocks = new ArrayList<>();
    private final List<Tally> groups;
    private final SendTimes.Meter sender = new SendTimes.Meter();
    private Optional<SliceBook> slices = Optional.empty();
    private long accounted;
    private long correctionMicros;
    private double queueMillis;
    private long batches;
    private boolean closed;

    private long deadLetters;
    long filtered;
    long outputsSeen;
    long outputsPending;
    long outputsMissing;
    long outputsWrong;
    long outputsDuplicate;

    Step(Phase phase, long startMicros, LedgerSetup setup, Timeline timeline, Recorder recorder) {
        this.phase = phase;
        this.setup = setup;
        this.recorder = recorder;
        this.running = new Summary(setup.headline(), setup.partitions(), startMicros);
        this.spans = new SpanBook(running, timeline, timeline.beginStep(phase, startMicros), recorder);
        this.stages = setup.profile()
                .filter(profile -> phase == Phase.MEASURE)
                .map(profile -> new StageBook(profile, startMicros, setup));
        this.floors = new Floors(setup.partitions(), setup.groups());
        this.groups = Stream.generate(Tally::new).limit(setup.groups()).toList();
    }

    void endSlice(long lengthMicros) {
        sender.sliceEnded(lengthMicros);
    }

    void beginSlice() {
        slices = slices.or(() -> Optional.of(new SliceBook()));
        slices.orElseThrow().beginSlice(sent() * groups.size());
    }

    public Optional<SliceBook> slices() {
        return slices;
    }

    void countSend(long dueMicros, long sentMicros) {
        running.total.add(Count.SENT, 1);
        sender.sent(dueMicros, sentMicros);
    }

    void countAck(long ackMicros) {
        running.total.add(Count.ACKED, 1);
        sender.acked(ackMicros);
    }

    void countFailure() {
        running.total.add(Count.FAILED, 1);
    }

    void count(int group, Count count, long more) {
        running.total.add(count, more);
        groups.get(group).add(count, more);
    }

    void countRead(Delivery delivery) {
        running.partition(delivery.partition()).add(Count.READ, 1);
        count(delivery.group(), Count.READ, 1);
    }

    /** A message that was given up has been answered after all. It is in no figure, like one that was never reached. */
    void cameLate(int group) {
        long missing = groups.get(group).get(Count.MISSING);
        if (filtered + missing > 0) {
            filtered -= Math.min(1, filtered);
            count(group, Count.MISSING, -Math.min(1, missing));
            count(group, Count.UNREAD, 1);
        }
    }

    void queued(double millis, long moreBatches) {
        queueMillis += millis;
        batches += moreBatches;
    }

    /** Takes the step's messages in send order. One correction holds for them all: the one known at the first. */
    void account(Delivery delivery, ClockBounds clock) {
        if (accounted++ == 0) {
            correctionMicros = clock.correctionMicros();
        }
        spans.moveTo(delivery.get(SENT));
        if (slices.isPresent()) {
            slices.get().next(delivery.get(Delivery.Field.DUE), delivery.get(SENT));
        }
        DeliverySpans.record(delivery, correctionMicros, book);
        recorder.message(delivery);
        if (delivery.has(setup.taken())) {
            countRead(delivery);
        }
        if (delivery.has(READ) && delivery.has(APPEND_MILLIS)) {
            breakdown.record(delivery, correctionMicros);
        }
        if (delivery.deadLettered()) {
            deadLetters++;
            return;
        }
        Delivery.Field end = running.headline.endsAtOutput() ? Delivery.Field.SEEN : READ;
        if (stages.isPresent()) {
            stages.get().record(delivery, end, correctionMicros);
        }
        if (delivery.has(end)) {
            floors.record(
                    delivery.lane(), delivery.get(SENT) - running.startMicros, delivery.get(end) - delivery.get(SENT));
            addToBlock(delivery, end);
        }
    }

    /** Of the message that was accounted for last, which now has that output's times. */
    void accountFurtherOutput(Delivery delivery) {
        DeliverySpans.recordOutput(delivery, correctionMicros, book);
        stages.ifPresent(stage -> DeliverySpans.recordOutput(delivery, correctionMicros, stage));
        addToBlock(delivery, Delivery.Field.SEEN);
    }

    private void record(Span span, int partition, int group, long micros) {
        spans.add(span, partition, micros);
        if (slices.isPresent()) {
            slices.get().record(span, micros);
        }
        if (groups.size() > 1 && span.endsAtReader()) {
            groups.get(group).record(span, micros);
        }
    }

    private void addToBlock(Delivery delivery, Delivery.Field end) {
        if (phase == Phase.MEASURE && delivery.has(APPEND_MILLIS)) {
            int index = (int) ((accounted - 1) / groups.size() / setup.blockSize());
            while (blocks.size() <= index) {
                blocks.add(new LongSummaryStatistics());
            }
            blocks.get(index).accept(DeliverySpans.millisSinceAppend(delivery, end, correctionMicros));
        }
    }

    /** Called once the step has had its last send. */
    void closeIfAccounted() {
        if (!closed && accounted == sent() * groups.size()) {
            closed = true;
            spans.closeSecond();
        }
    }

    Phase phase() {
        return phase;
    }

    public boolean closed() {
        return closed;
    }

    private long sent() {
        return running.total.get(Count.SENT);
    }

    public long startMicros() {
        return running.startMicros;
    }

    /** Just after the last send. */
    long endMicros() {
        return Math.max(startMicros(), sender.times().lastSentMicros() + 1);
    }

    long correctionMicros() {
        return correctionMicros;
    }

    /** Messages and outputs together. */
    public long lostOrGarbled() {
        return running.total.get(Count.MISSING) + (setup.owesOutputs() ? outputsMissing + outputsWrong : 0);
    }

    LoadAccount.StepProgress progress() {
        SendTimes times = sender.times();
        return new LoadAccount.StepProgress(
                sent(), SendTimes.rate(List.of(times)), times.lagMicros(), spans.closedSeconds());
    }

    public Summary summary() {
        Summary summary = new Summary(running.headline, setup.partitions(), startMicros()).plusTalliesOf(running);
        summary.senders.add(sender.times());
        summary.add(floors);
        stages.ifPresent(stage -> {
            summary.growths.clear();
            stage.undrained().ifPresent(summary.growths::add);
            summary.details.addAll(stage.figures());
        });
        blocks.stream().filter(block -> block.getCount() > 0).map(Block::of).forEach(summary.blocks::add);
        breakdown
                .means(setup.shared())
                .ifPresent(parts -> summary.details.add(parts.withQueueTime(queueMillis, (double) batches, sent())));
        Counts counts = summary.counts();
        if (running.headline.endsAtOutput()) {
            // Where the outputs stand for the reads, the same messages are missing from both.
            boolean own = setup.workload().showsReads();
            summary.details.add(new Details.OutputCounts(
                    outputsSeen - deadLetters,
                    own ? outputsPending : counts.unread(),
                    own ? outputsMissing : counts.missing(),
                    outputsWrong,
                    outputsDuplicate));
        }
        if (!setup.workload().tracking().probed()) {
            summary.details.add(new Answers(counts.read() - deadLetters, filtered + counts.missing() + deadLetters));
        }
        IntStream.range(0, groups.size() == 1 ? 0 : groups.size())
                .mapToObj(this::figuresOf)
                .forEach(summary.details::add);
        return summary;
    }

    private Details.GroupFigures figuresOf(int index) {
        Tally group = groups.get(index);
        return new Details.GroupFigures(
                index + 1,
                group.get(Count.READ),
                group.get(Count.UNREAD),
                group.get(Count.MISSING),
                group.get(Count.DUPLICATE),
                group.get(Count.REORDERED),
                group.stats());
    }
}
