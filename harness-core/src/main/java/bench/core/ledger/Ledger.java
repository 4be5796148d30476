package bench.core.ledger;

import static bench.core.ledger.Delivery.Field.ACK;
import static bench.core.ledger.Delivery.Field.ANSWER;
import static bench.core.ledger.Delivery.Field.APPEND_MILLIS;
import static bench.core.ledger.Delivery.Field.DUE;
import static bench.core.ledger.Delivery.Field.OFFSET;
import static bench.core.ledger.Delivery.Field.OUTCOME;
import static bench.core.ledger.Delivery.Field.PARTITION;
import static bench.core.ledger.Delivery.Field.READ;
import static bench.core.ledger.Delivery.Field.SEEN;
import static bench.core.ledger.Delivery.Field.SENT;

import bench.core.ledger.fault.InjectedFault;
import bench.core.result.Phase;
import bench.core.result.Span;
import bench.core.summary.Count;
import bench.core.summary.LoadAccount;
import bench.core.summary.Stretch;
import bench.core.summary.Summary;
import bench.core.summary.Timeline;
import bench.core.value.Durations;
import bench.core.workload.Oracle;
import bench.core.workload.OutputCheck;
import bench.core.workload.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins sends, acks, commits and reads, and holds only what is in flight. A message's send must come first; its other
 * events may come in any order. A message is one <i>delivery</i> to each group, numbered {@code seq * groups + group}.
 */
public final class Ledger implements SendBook, CommitBook, LoadAccount {
    private final LedgerSetup setup;
    private final int groups;
    private final boolean owesOutputs;
    private final InFlight inFlight;
    private final ClockBounds clock = new ClockBounds();
    private final List<PartitionProgress> lanes;
    private final Completion completion;
    private final Steps steps;

    /** One for each group. */
    private final List<OutputCheck> checks;

    private final Accounts accounts;
    private final Outstanding outstanding;

    public Ledger(LedgerSetup setup, Recorder recorder) {
        this.setup = setup;
        this.groups = setup.groups();
        this.owesOutputs = setup.owesOutputs();
        this.inFlight = new InFlight(groups);
        this.lanes = PartitionProgress.of(setup.partitions(), groups);
        Workload.Tracking tracking = setup.workload().tracking();
        this.completion = tracking.probed()
                ? new ByOffset(lanes, setup.anyOrder(), Durations.micros(setup.outage()))
                : new BySequence(tracking, setup.partitions());
        this.steps = new Steps(setup, recorder);
        this.checks = Stream.generate(setup.workload()::newCheck).limit(groups).toList();
        this.accounts = new Accounts(setup, inFlight, lanes, completion, checks, steps, clock);
        this.outstanding = new Outstanding(setup, inFlight, lanes, completion, checks, accounts);
    }

    /** The sends that follow belong to a new step, or for a slice and a filler, to the one that is there. */
    @Override
    public void beginStep(Phase phase, long startMicros) {
        steps.begin(phase, startMicros, sends());
    }

    /** Takes the next message; {@code seq} counts from 0 without gaps. */
    @Override
    public void sent(long seq, int partition, long dueMicros, long sentMicros, long expectedAnswer) {
        if (seq != sends()) {
            throw new IllegalArgumentException("expected seq " + sends() + ", got " + seq);
        }
        for (int group = 0; group < groups; group++) {
            Delivery delivery = inFlight.add();
            delivery.set(PARTITION, partition);
            delivery.set(DUE, dueMicros);
            delivery.set(SENT, sentMicros);
            delivery.set(ANSWER, expectedAnswer == Oracle.NO_OUTPUT ? Delivery.UNKNOWN : expectedAnswer);
            lanes.get(delivery.lane()).lastSentSeq = seq;
            excuse(checks.get(group).sent(delivery.number(), expectedAnswer), sentMicros);
        }
        steps.of(seq).countSend(dueMicros, sentMicros);
        steps.timeline.at(sentMicros).sent++;
    }

    private void excuse(long number, long atMicros) {
        if (inFlight.awaits(number, SEEN)) {
            Delivery delivery = inFlight.get(number);
            delivery.set(ANSWER, Delivery.UNKNOWN);
            if (delivery.has(READ)) {
                settled(atMicros);
            }
        }
    }

    /** A delivery owes no more outputs. */
    private void settled(long atMicros) {
        steps.timeline.at(atMicros).finished++;
        outstanding.settled++;
    }

    /** With {@code acks=0} the offset is negative: the broker has said nothing, and there is no ack instant. */
    @Override
    public void acked(long seq, long offset, long appendMillis, long ackMicros) {
        outstanding.answeredSends++;
        steps.of(seq).countAck(ackMicros);
        for (int group = 0; group < groups; group++) {
            Delivery delivery = inFlight.get(seq * groups + group);
            delivery.set(OUTCOME, Delivery.ACKED);
            if (offset >= 0) {
                delivery.set(ACK, ackMicros);
                lanes.get(delivery.lane()).acked(offset);
                if (!delivery.has(READ)) {
                    place(delivery, offset, appendMillis);
                }
            }
        }
    }

    @Override
    public void failed(long seq) {
        for (int group = 0; group < groups; group++) {
            inFlight.get(seq * groups + group).set(OUTCOME, Delivery.FAILED);
        }
        outstanding.answeredSends++;
        outstanding.failedSends++;
        steps.of(seq).countFailure();
    }

    /** Takes the producers' own account of the latest step: how long its batches waited in all. */
    @Override
    public void queued(double millis, long batches) {
        steps.of(sends()).queued(millis, batches);
    }

    @Override
    public void committed(int partition, long highWatermark, long atMicros) {
        lanes.get(partition * groups).commits.add(highWatermark, atMicros);
    }

    @Override
    public void commitsInterrupted(long atMicros) {
        accounts.commitGaps.add(atMicros);
    }

    public void read(long number, int partition, long offset, long appendMillis, long readMicros) {
        long seq = number / groups;
        if (number < 0 || seq >= sends() || partition < 0 || partition >= setup.partitions()) {
            throw new IllegalArgumentException(
                    "the engine read message " + seq + " in partition " + partition + ", which was never sent");
        }
        int group = (int) (number % groups);
        PartitionProgress lane = lanes.get(partition * groups + group);
        if (!inFlight.awaits(number, READ)) {
            steps.of(seq).count(group, Count.DUPLICATE, accounts.isDuplicate(READ, number, readMicros) ? 1 : 0);
        } else {
            Delivery delivery = inFlight.get(number);
            delivery.set(READ, readMicros);
            place(delivery, offset, appendMillis == Delivery.UNKNOWN ? delivery.get(APPEND_MILLIS) : appendMillis);
            if (lane.hasPassedOver(delivery)) {
                steps.of(seq).count(group, Count.REORDERED, 1);
                completion.cameOutOfOrder();
            }
            take(delivery, readMicros);
            if (!delivery.has(ANSWER)) {
                settled(readMicros);
            }
        }
        lane.read(seq, offset, readMicros);
    }

    /** Takes the job's output for a delivery that was sent. It may come before the message's ack or read. */
    public void output(Oracle.Output output, long outputMillis, long seenMicros) {
        OutputCheck check = checks.get((int) (output.seq() % groups));
        long number = check.debtor(output);
        Step step = steps.of(number / groups);
        if (!inFlight.awaits(number, SEEN) || check.repeats(output)) {
            boolean allowed = check.cameAgain(output);
            if (accounts.isDuplicate(SEEN, number, seenMicros)) {
                step.outputsDuplicate++;
                step.outputsWrong += allowed ? 0 : 1;
            }
            return;
        }
        Delivery delivery = inFlight.get(number);
        step.outputsSeen++;
        boolean right = delivery.has(ANSWER) && check.isRight(delivery.get(ANSWER), output);
        step.outputsWrong += right ? 0 : 1;
        if (!delivery.has(ANSWER) || !check.settles(output, outputMillis, seenMicros)) {
            return;
        }
        delivery.set(Delivery.Field.OUTPUT_MILLIS, outputMillis);
        delivery.set(SEEN, seenMicros);
        if (owesOutputs) {
            settled(seenMicros);
        } else {
            take(delivery, seenMicros);
        }
        PartitionProgress lane = lanes.get(delivery.lane());
        lane.highestSeenSeq = Math.max(lane.highestSeenSeq, delivery.seq());
    }

    /** The same for a record in a dead-letter topic. Whichever of the two comes first counts. */
    public void deadLetter(Oracle.Output output, long seenMicros) {
        boolean first = inFlight.awaits(output.seq(), SEEN);
        output(output, Delivery.UNKNOWN, seenMicros);
        if (first) {
            inFlight.get(output.seq()).set(ANSWER, Delivery.DEAD_LETTER);
        }
    }

    private void take(Delivery delivery, long atMicros) {
        outstanding.taken++;
        cameThrough(completion.took(delivery, atMicros), atMicros);
    }

    private void cameThrough(long deliveries, long atMicros) {
        outstanding.cameThrough += deliveries;
        Timeline.Second second = steps.timeline.at(atMicros);
        second.read += deliveries;
        second.finished += owesOutputs ? 0 : deliveries;
    }

    /** The job has answered, in every partition, a trial input that followed the last message. */
    public void reachedEnd(long atMicros) {
        if (outstanding.open() > 0) {
            cameThrough(completion.reachedEnd(sends(), atMicros), atMicros);
        }
    }

    private void place(Delivery delivery, long offset, long appendMillis) {
        delivery.set(OFFSET, offset);
        delivery.set(APPEND_MILLIS, setup.appendTimes() ? appendMillis : Delivery.UNKNOWN);
    }

    /** Accounts for the oldest messages, as far as their events are complete. */
    public void advance(long nowMicros) {
        accounts.advance(nowMicros);
        steps.closeEarlier();
    }

    /**
     * Accounts for everything as it stands. No event of a message sent so far may follow.
     *
     * @param drained whether the engine was given the time to write all its outputs
     */
    public void finish(boolean drained) {
        accounts.finish(drained);
        if (setup.workload().stateful().isPresent()) {
            LongStream wrong = checks.stream().mapToLong(OutputCheck::wrongInTheEnd);
            steps.chargeMeasurement(drained ? wrong.sum() : 0);
        }
        steps.close();
    }

    public LedgerSetup setup() {
        return setup;
    }

    public Steps steps() {
        return steps;
    }

    /** How far the broker's clock is ahead, as far as is known by now. */
    public long brokerMicros() {
        return clock.correctionMicros();
    }

    /** The acks of markers bound the broker's clock before any message does. */
    @Override
    public void markerAcked(long sentMicros, long appendMillis, long ackMicros) {
        if (setup.appendTimes()) {
            clock.observe(sentMicros, appendMillis, ackMicros);
        }
    }

    /** Takes a fault that is over. */
    public void add(InjectedFault fault) {
        steps.ticks.orElseThrow().add(fault);
    }

    @Override
    public Span headline() {
        return setup.headline();
    }

    @Override
    public Optional<StepProgress> progress(Phase phase) {
        return steps.last(phase).map(Step::progress);
    }

    /** For a ledger that has been finished. */
    @Override
    public Summary summary() {
        Step step = steps.last(Phase.MEASURE).orElse(null);
        if (step == null) {
            return Summary.none(steps.last(Phase.WARMUP).map(Step::endMicros).orElse(0L));
        }
        Summary summary = step.summary();
        clock.describe(step.correctionMicros()).ifPresent(summary.details::add);
        steps.ticks.ifPresent(ticks -> summary.details.addAll(ticks.details(step.endMicros())));
        return summary;
    }

    @Override
    public Timeline timeline() {
        return steps.timeline;
    }

    @Override
    public Stretch measured() {
        return steps.measuredStretch();
    }

    @Override
    public long sends() {
        return inFlight.next() / groups;
    }

    /** Rises for as long as the job gets on, also with messages that were given up. */
    @Override
    public long reads() {
        return outstanding.cameThrough + accounts.late;
    }

    @Override
    public long unfinished() {
        return outstanding.backlog() + outstanding.outputsDue();
    }

    public Outstanding outstanding() {
        return outstanding;
    }

    /** Null once it has been accounted for. */
    public @Nullable Delivery inFlight(long number) {
        return number >= inFlight.next() - inFlight.size() ? inFlight.get(number) : null;
    }
}
