package bench.core.ledger;

import static bench.core.ledger.Delivery.Field.ACK;
import static bench.core.ledger.Delivery.Field.ANSWER;
import static bench.core.ledger.Delivery.Field.APPEND_MILLIS;
import static bench.core.ledger.Delivery.Field.COMMIT;
import static bench.core.ledger.Delivery.Field.FETCHED;
import static bench.core.ledger.Delivery.Field.OFFSET;
import static bench.core.ledger.Delivery.Field.OUTCOME;
import static bench.core.ledger.Delivery.Field.READ;
import static bench.core.ledger.Delivery.Field.SEEN;
import static bench.core.ledger.Delivery.Field.SENT;

import bench.core.SeqSet;
import bench.core.result.Phase;
import bench.core.summary.Count;
import bench.core.workload.OutputCheck;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Takes deliveries out of flight in send order, each once it is complete or given up, and books it to its step. */
final class Accounts {
    /** What happened is kept this much longer than needed, in case the clock steps back. */
    private static final long MARGIN_MICROS = 1_000_000;

    private final LedgerSetup setup;
    private final Delivery.Field taken;
    /** The end of the headline span. */
    private final Delivery.Field end;

    private final boolean owesOutputs;
    private final InFlight inFlight;
    private final List<PartitionProgress> lanes;
    private final Completion completion;
    private final List<OutputCheck> checks;
    private final Steps steps;
    private final ClockBounds clock;

    /** What was booked without its read, or without its output. If that comes after all, it is no duplicate. */
    private final SeqSet neverRead = new SeqSet();

    private final SeqSet neverSeen = new SeqSet();

    /** The times at which the reports of commits were interrupted. */
    final NavigableSet<Long> commitGaps = new TreeSet<>();

    /** Deliveries that were booked with no sign from the job. */
    long silent;

    /** Those of them that the job had been owing. */
    long writtenOff;

    long outputsGivenUp;
    long readsUnreported;

    /** Deliveries that were given up, and then came. */
    long late;

    Accounts(
            LedgerSetup setup,
            InFlight inFlight,
            List<PartitionProgress> lanes,
            Completion completion,
            List<OutputCheck> checks,
            Steps steps,
            ClockBounds clock) {
        this.setup = setup;
        this.taken = setup.taken();
        this.end = setup.workload().hasOutputs() ? SEEN : READ;
        this.owesOutputs = setup.owesOutputs();
        this.inFlight = inFlight;
        this.lanes = lanes;
        this.completion = completion;
        this.checks = checks;
        this.steps = steps;
        this.clock = clock;
    }

    void advance(long nowMicros) {
        while (inFlight.size() > 0 && isFinal(inFlight.oldest(), nowMicros)) {
            bookOldest(true, false);
        }
    }

    void finish(boolean drained) {
        while (inFlight.size() > 0) {
            bookOldest(completion.lostAtTheEnd(inFlight.oldest()), !drained);
        }
    }

    /** Takes a read or an output of a delivery that is not waiting for one. It is the first all the same if that was given up. */
    boolean isDuplicate(Delivery.Field event, long delivery, long atMicros) {
        boolean givenUp = (event == READ ? neverRead : neverSeen).remove(delivery);
        if (givenUp && event == taken && completion.cameLate(atMicros)) {
            steps.of(delivery / setup.groups()).cameLate((int) (delivery % setup.groups()));
            late++;
        }
        if (event == end) {
            steps.ticks.ifPresent(givenUp ? ticks -> ticks.found(delivery) : ticks -> ticks.repeat(delivery, atMicros));
        }
        return !givenUp;
    }

    private boolean isFinal(Delivery delivery, long nowMicros) {
        if (delivery.get(OUTCOME) != Delivery.ACKED) {
            return delivery.get(OUTCOME) == Delivery.FAILED;
        } else if (delivery.has(taken) && !awaitsOutput(delivery)) {
            return !setup.commits() || lanes.get(delivery.lane()).commits.hasPassed(delivery.get(OFFSET));
        }
        return completion.givenUp(delivery, nowMicros);
    }

    private boolean awaitsOutput(Delivery delivery) {
        return owesOutputs && delivery.has(ANSWER) && !delivery.has(SEEN);
    }

    private void bookOldest(boolean lostIfSilent, boolean outputMayFollow) {
        Delivery delivery = inFlight.oldest();
        Step step = steps.of(delivery.seq());
        OutputCheck check = checks.get(delivery.group());
        PartitionProgress lane = lanes.get(delivery.lane());
        if (delivery.has(OFFSET)) {
            long commitMicros = lane.commits.passedAt(delivery.get(OFFSET));
            Long gap = commitGaps.isEmpty() ? null : commitGaps.ceiling(delivery.get(SENT));
            delivery.set(COMMIT, gap != null && gap < commitMicros ? Delivery.UNKNOWN : commitMicros);
        }
        if (delivery.has(COMMIT)) {
            delivery.set(FETCHED, lane.reads.passedAt(delivery.get(COMMIT) - 1));
        }
        if (!delivery.has(taken) && delivery.has(SEEN) && setup.faults()) {
            // Its output shows that it was read. The sample died with a remote worker, which keeps no journal.
            silent++;
            readsUnreported++;
            step.countRead(delivery);
        } else if (!delivery.has(taken)) {
            writeOff(delivery, step, lostIfSilent);
        }
        lane.booked(delivery, delivery.get(SENT) - MARGIN_MICROS);
        completion.forgetBefore(delivery, delivery.get(SENT) - MARGIN_MICROS);
        if (awaitsOutput(delivery) || (taken != READ && !delivery.has(SEEN))) {
            neverSeen.add(delivery.number());
        }
        if (awaitsOutput(delivery) && delivery.has(READ)) {
            long owed = check.owed(delivery.get(ANSWER));
            outputsGivenUp++;
            step.outputsPending += outputMayFollow ? owed : 0;
            step.outputsMissing += outputMayFollow ? 0 : owed;
            if (!outputMayFollow) {
                lost(delivery, step, owed);
            }
        }
        if (delivery.has(APPEND_MILLIS)) {
            clock.observe(
                    delivery.get(SENT), delivery.get(APPEND_MILLIS), delivery.get(delivery.has(ACK) ? ACK : READ));
        }
        if (step.phase() == Phase.MEASURE && setup.faults() && delivery.deadLettered()) {
            steps.ticks.orElseThrow().deadLettered(delivery.lane(), delivery.get(Delivery.Field.DUE));
        } else if (step.phase() == Phase.MEASURE && setup.faults() && delivery.has(ANSWER)) {
            steps.ticks.orElseThrow().record(delivery.lane(), delivery.get(Delivery.Field.DUE), delivery.get(end));
        }
        step.account(delivery, clock);
        if (delivery.has(ANSWER)) {
            check.release(delivery.number(), delivery.get(ANSWER), (outputMillis, seenMicros) -> {
                delivery.set(Delivery.Field.OUTPUT_MILLIS, outputMillis);
                delivery.set(SEEN, seenMicros);
                step.accountFurtherOutput(delivery);
            });
        }
        inFlight.removeOldest();
    }

    private void writeOff(Delivery delivery, Step step, boolean lost) {
        silent++;
        if (taken == READ) {
            neverRead.add(delivery.number());
        }
        if (delivery.get(OUTCOME) != Delivery.ACKED) {
            return;
        }
        writtenOff += completion.filters() && completion.passedOver(delivery) ? 0 : 1;
        if (!lost) {
            step.count(delivery.group(), Count.UNREAD, 1);
        } else if (completion.filters()) {
            step.filtered++;
        } else {
            step.count(delivery.group(), Count.MISSING, 1);
            lost(delivery, step, 1);
        }
    }

    private void lost(Delivery delivery, Step step, long count) {
        if (step.phase() != Phase.COOLDOWN) {
            steps.ticks.ifPresent(ticks -> ticks.lost(delivery.number(), delivery.get(Delivery.Field.DUE), count));
        }
    }
}
