package bench.core.ledger;

import static bench.core.ledger.Life.Field.ACK;
import static bench.core.ledger.Life.Field.APPEND_MILLIS;
import static bench.core.ledger.Life.Field.COMMIT;
import static bench.core.ledger.Life.Field.DUE;
import static bench.core.ledger.Life.Field.OFFSET;
import static bench.core.ledger.Life.Field.OUTCOME;
import static bench.core.ledger.Life.Field.PARTITION;
import static bench.core.ledger.Life.Field.READ;
import static bench.core.ledger.Life.Field.SENT;

import bench.core.result.Details;
import bench.core.result.Interval;
import bench.core.result.Moment;
import bench.core.result.Phase;
import bench.core.result.Span;
import bench.core.spec.Outside;
import bench.core.spec.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Joins sends, acks, commits and reads by {@code seq}, and holds only what is in flight. A message's send must
 * come first; its other events may come in any order.
 */
public final class Ledger {
    /**
     * What the ledger must know beforehand.
     *
     * @param commits whether the broker reports commits
     * @param appendTimes whether records carry the broker's timestamp
     * @param scheduled whether messages have a time at which they are due
     */
    public record Setup(
            int partitions, int blockSize, boolean commits, boolean appendTimes, boolean scheduled, Workload workload) {
        public Span headline() {
            return workload.headline()
                    .among(span -> (commits || !span.needs(Moment.COMMIT))
                            && (appendTimes || !span.needs(Moment.APPEND))
                            && (scheduled || !span.needs(Moment.DUE)))
                    .orElseThrow();
        }

        /** The first sign that the job has a message. Where its reads are not seen, its output stands for the read. */
        Life.Field taken() {
            return workload.showsReads() ? READ : Life.Field.SEEN;
        }
    }

    /** Commits are kept this much longer than needed, in case the clock steps back. */
    private static final long COMMIT_MARGIN_MICROS = 1_000_000;

    private static final long ACKED = 1;
    private static final long FAILED = 2;

    private record Segment(long firstSeq, Step step) {}

    private final Setup setup;
    private final Life.Field taken;

    /** Whether a message that has been taken still owes an output. */
    private final boolean hasOutputs;

    private final Completion completion;
    private final Recorder recorder;
    private final InFlight inFlight = new InFlight();
    private final Timeline timeline = new Timeline();
    private final ClockBounds clock = new ClockBounds();
    private final List<PartitionProgress> partitions;
    private final List<Step> steps = new ArrayList<>();

    /** Which step the messages from each seq on belong to. */
    private final List<Segment> segments = new ArrayList<>();
    /** What was accounted for without its read, or without its output. If that comes after all, it is no duplicate. */
    private final SeqSet neverRead = new SeqSet();

    private final SeqSet neverSeen = new SeqSet();
    private long answeredSends;
    private long reads;
    private long outputs;
    private boolean outputsMayFollow;
    private boolean sliced;
    private long writtenOff;
    private long late;

    /** Messages that have had no sign from the job, and are not given up. */
    private long open;

    public Ledger(Setup setup, Recorder recorder) {
        this.setup = setup;
        this.taken = setup.taken();
        this.hasOutputs = setup.workload().hasOutputs() && taken == READ;
        this.recorder = recorder;
        this.partitions = Stream.generate(PartitionProgress::new)
                .limit(setup.partitions())
                .toList();
        this.completion = setup.workload() instanceof Outside job
                ? new BySequence(job, setup.partitions())
                : new ByOffset(partitions);
    }

    /** The sends that follow belong to a new step, or for a slice and a filler, to the one that is there. */
    public void beginStep(Phase phase, long startMicros) {
        if (phase == Phase.FILLER && steps.isEmpty()) {
            timeline.beginStep(Phase.WARMUP, startMicros);
        }
        Step step = switch (phase) {
            case SLICE -> last(Phase.MEASURE).orElseGet(() -> newStep(Phase.MEASURE, startMicros, timeline));
            case FILLER -> last(phase).orElseGet(() -> newStep(phase, startMicros, new Timeline()));
            default -> newStep(phase, startMicros, timeline);
        };
        sliced |= phase == Phase.SLICE;
        step.resume();
        segments.add(new Segment(inFlight.nextSeq(), step));
    }

    private Step newStep(Phase phase, long startMicros, Timeline seconds) {
        Step step = new Step(phase, startMicros, setup, seconds, phase == Phase.MEASURE ? recorder : Recorder.NONE);
        steps.add(step);
        return step;
    }

    /** Takes the next message; {@code seq} counts from 0 without gaps. */
    public void sent(long seq, int partition, long dueMicros, long sentMicros, long expectedAnswer) {
        if (seq != inFlight.nextSeq()) {
            throw new IllegalArgumentException("expected seq " + inFlight.nextSeq() + ", got " + seq);
        }
        Life life = inFlight.add();
        life.set(PARTITION, partition);
        life.set(DUE, dueMicros);
        life.set(SENT, sentMicros);
        life.set(Life.Field.ANSWER, expectedAnswer);
        partitions.get(partition).lastSentSeq = seq;
        stepOf(seq).countSend(dueMicros, sentMicros);
        timeline.at(sentMicros).sent++;
        open++;
    }

    /** With {@code acks=0} the offset is negative: the broker has said nothing, and there is no ack instant. */
    public void acked(long seq, long offset, long appendMillis, long ackMicros) {
        Life life = inFlight.get(seq);
        life.set(OUTCOME, ACKED);
        answeredSends++;
        stepOf(seq).countAck(ackMicros);
        if (offset >= 0) {
            life.set(ACK, ackMicros);
            PartitionProgress partition = partitions.get(life.partition());
            partition.highestAckedOffset = Math.max(partition.highestAckedOffset, offset);
            if (!life.has(READ)) {
                place(life, offset, appendMillis);
            }
        }
    }

    public void failed(long seq) {
        inFlight.get(seq).set(OUTCOME, FAILED);
        answeredSends++;
        writtenOff++;
        stepOf(seq).failed++;
    }

    /** Takes the producers' own account of the latest step: how long its batches waited in all. */
    public void queued(double millis, long batches) {
        segments.get(segments.size() - 1).step().queued(millis, batches);
    }

    public void committed(int partition, long highWatermark, long atMicros) {
        partitions.get(partition).commits.add(highWatermark, atMicros);
    }

    public void read(long seq, int partitionIndex, long offset, long appendMillis, long readMicros) {
        if (seq < 0 || seq >= inFlight.nextSeq() || partitionIndex < 0 || partitionIndex >= partitions.size()) {
            throw new IllegalArgumentException(
                    "the engine read message " + seq + " in partition " + partitionIndex + ", which was never sent");
        }
        PartitionProgress partition = partitions.get(partitionIndex);
        if (seq < inFlight.oldestSeq() || inFlight.get(seq).has(READ)) {
            stepOf(seq).duplicate += wasGivenUp(neverRead, seq, readMicros) ? 0 : 1;
        } else {
            Life life = inFlight.get(seq);
            life.set(READ, readMicros);

            place(life, offset, appendMillis == Life.UNKNOWN ? life.get(APPEND_MILLIS) : appendMillis);
            stepOf(seq).reordered += offset < partition.highestReadOffset ? 1 : 0;
            take(life, readMicros);
        }
        partition.reads.add(readMicros, readMicros);
        partition.highestReadOffset = Math.max(partition.highestReadOffset, offset);
        partition.highestReadSeq = Math.max(partition.highestReadSeq, seq);
    }

    /** Takes the job's output for a message that was sent. It may come before the message's ack or read. */
    public void output(long seq, long answer, long outputMillis, long seenMicros) {
        Step step = stepOf(seq);
        if (seq < inFlight.oldestSeq() || inFlight.get(seq).has(Life.Field.SEEN)) {
            step.outputsDuplicate += wasGivenUp(neverSeen, seq, seenMicros) ? 0 : 1;
            return;
        }
        Life life = inFlight.get(seq);
        life.set(Life.Field.OUTPUT_MILLIS, outputMillis);
        life.set(Life.Field.SEEN, seenMicros);
        step.outputsWrong += answer == life.get(Life.Field.ANSWER) ? 0 : 1;
        step.outputsSeen++;
        if (hasOutputs) {
            timeline.at(seenMicros).finished++;
            outputs++;
        } else {
            take(life, seenMicros);
        }
        PartitionProgress partition = partitions.get(life.partition());
        partition.highestSeenSeq = Math.max(partition.highestSeenSeq, seq);
    }

    private void take(Life life, long atMicros) {
        open--;
        cameThrough(completion.took(life, atMicros), atMicros);
    }

    private void cameThrough(long messages, long atMicros) {
        reads += messages;
        timeline.at(atMicros).read += messages;
        timeline.at(atMicros).finished += hasOutputs ? 0 : messages;
    }

    private boolean wasGivenUp(SeqSet givenUp, long seq, long atMicros) {
        boolean was = givenUp.remove(seq);
        if (was && completion.cameLate(atMicros)) {
            stepOf(seq).cameLate();
            late++;
        }
        return was;
    }

    /** The job has answered, in every partition, a trial input that followed the last message. */
    public void reachedEnd(long atMicros) {
        if (open > 0) {
            cameThrough(completion.reachedEnd(sends(), atMicros), atMicros);
        }
    }

    private void place(Life life, long offset, long appendMillis) {
        life.set(OFFSET, offset);
        life.set(APPEND_MILLIS, setup.appendTimes() ? appendMillis : Life.UNKNOWN);
    }

    /** Accounts for the oldest messages, as far as their events are complete. */
    public void advance(long nowMicros) {
        while (inFlight.size() > 0 && isFinal(inFlight.get(inFlight.oldestSeq()), nowMicros)) {
            accountForOldest(false);
        }
        // A sliced step may go on at any time.
        steps.subList(0, sliced ? 0 : Math.max(0, steps.size() - 1)).forEach(Step::closeIfAccounted);
    }

    /**
     * Accounts for everything as it stands. No event of a message sent so far may follow.
     *
     * @param drained whether the engine was given the time to write all its outputs
     */
    public void finish(boolean drained) {
        outputsMayFollow = !drained;
        while (inFlight.size() > 0) {
            accountForOldest(true);
        }
        closeSteps();
    }

    /** For when sending has stopped, so that the latest step has had its last message too. */
    public void closeSteps() {
        steps.forEach(Step::closeIfAccounted);
    }

    private boolean isFinal(Life life, long nowMicros) {
        PartitionProgress partition = partitions.get(life.partition());
        if (life.get(OUTCOME) != ACKED) {
            return life.get(OUTCOME) == FAILED;
        } else if (life.has(taken) && (!hasOutputs || life.has(Life.Field.SEEN))) {
            return !setup.commits() || partition.commits.hasPassed(life.get(OFFSET));
        }
        return completion.givenUp(life, nowMicros);
    }

    private void accountForOldest(boolean atTheEnd) {
        Life life = inFlight.get(inFlight.oldestSeq());
        Step step = stepOf(life.seq());
        PartitionProgress partition = partitions.get(life.partition());
        if (life.has(OFFSET)) {
            life.set(COMMIT, partition.commits.passedAt(life.get(OFFSET)));
        }
        if (life.has(COMMIT)) {
            life.set(Life.Field.FETCHED, partition.reads.passedAt(life.get(COMMIT) - 1));
        }
        partition.commits.forgetBefore(life.get(SENT) - COMMIT_MARGIN_MICROS);
        partition.reads.forgetBefore(life.get(SENT) - COMMIT_MARGIN_MICROS);
        completion.forgetBefore(life, life.get(SENT) - COMMIT_MARGIN_MICROS);
        if (life.has(taken)) {
            partition.highestReadOffset = Math.max(partition.highestReadOffset, life.get(OFFSET));
        } else {
            writeOff(life, step, !atTheEnd || completion.lostAtTheEnd(life));
        }
        if ((hasOutputs || taken != READ) && !life.has(Life.Field.SEEN)) {
            neverSeen.add(life.seq());
        }
        if (hasOutputs && life.has(READ) && !life.has(Life.Field.SEEN)) {
            outputs++;
            step.outputsPending += outputsMayFollow ? 1 : 0;
            step.outputsMissing += outputsMayFollow ? 0 : 1;
        }
        if (life.has(APPEND_MILLIS)) {
            clock.observe(life.get(SENT), life.get(APPEND_MILLIS), life.get(life.has(ACK) ? ACK : READ));
        }
        step.account(life, clock);
        inFlight.removeOldest();
    }

    private void writeOff(Life life, Step step, boolean lost) {
        open--;
        if (taken == READ) {
            neverRead.add(life.seq());
        }
        if (life.get(OUTCOME) != ACKED) {
            return;
        }
        writtenOff += completion.filters() && completion.passedOver(life) ? 0 : 1;
        if (!lost) {
            step.unread++;
        } else if (completion.filters()) {
            step.filtered++;
        } else {
            step.missing++;
        }
    }

    private Step stepOf(long seq) {
        int index = segments.size() - 1;
        while (segments.get(index).firstSeq() > seq) {
            index--;
        }
        return segments.get(index).step();
    }

    public Setup setup() {
        return setup;
    }

    /** For the acks of markers, which bound the broker's clock before any message does. */
    public ClockBounds clockBounds() {
        return clock;
    }

    public Optional<Details.BrokerClock> clockOf(Step step) {
        return clock.describe(step.correctionMicros());
    }

    public Optional<Step> first(Phase phase) {
        return steps.stream().filter(step -> step.phase() == phase).findFirst();
    }

    /** The latest step of a phase. */
    public Optional<Step> last(Phase phase) {
        return steps.stream().filter(step -> step.phase() == phase).reduce((earlier, later) -> later);
    }

    public long sends() {
        return inFlight.nextSeq();
    }

    public long answeredSends() {
        return answeredSends;
    }

    /** Rises for as long as the job gets on, also with messages that were given up. */
    public long reads() {
        return reads + late;
    }

    /** Outputs that have been seen or given up. */
    public long outputs() {
        return outputs;
    }

    /** Every record before this offset has been read or passed over. */
    public long readOffset(int partition) {
        return partitions.get(partition).highestReadOffset;
    }

    /** Messages that the engine has yet to read. */
    public long backlog() {
        return sends() - reads - writtenOff;
    }

    /** Messages that have yet to reach the end of the headline span. */
    public long unfinished() {
        return backlog() + outputsDue();
    }

    /** Messages that were read, and whose outputs have yet to be seen. */
    public long outputsDue() {
        return hasOutputs ? reads - outputs : 0;
    }

    /** Messages held in memory. */
    public long held() {
        return inFlight.size();
    }

    /** Whether every send is answered and the engine has reached the end of every partition. */
    public boolean caughtUp() {
        return answeredSends == sends() && completion.caughtUp(open);
    }

    /** Whether silence is a hang even after the last send. Of a job that may skip inputs, only a further one tells. */
    public boolean readsToTheEnd() {
        return completion.readsToTheEnd();
    }

    /** Whether the broker has reported the commit of all that was read, if it reports any. */
    public boolean knowsCommitsOfReads() {
        return !setup.commits()
                || partitions.stream().allMatch(partition -> partition.commits.hasPassed(partition.highestReadOffset));
    }

    public long originMicros() {
        return timeline.originMicros();
    }

    /** The time in which the last measured step was sent, and the messages that were read meanwhile. Between slices an engine's costs are no message's. */
    public Stretch measuredStretch() {
        return last(Phase.MEASURE)
                .map(step -> sliced
                        ? new Stretch(step.startMicros(), step.endMicros(), 0)
                        : timeline.reads(step.startMicros(), step.endMicros()))
                .orElse(Stretch.NONE);
    }

    public List<Interval> intervals(long untilMicros) {
        return timeline.intervals(untilMicros);
    }
}
