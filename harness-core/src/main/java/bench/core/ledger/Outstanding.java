package bench.core.ledger;

import bench.core.workload.OutputCheck;
import java.util.List;
import java.util.OptionalLong;

/** What the broker and the job still owe a {@link Ledger}, for whoever must decide to wait, to stop or to delete. */
public final class Outstanding {
    /** Sending stops before the messages in flight fill half of the heap. */
    public static final long MAX_ENTRIES =
            Math.min(16_000_000, Runtime.getRuntime().maxMemory() / 2 / 110);

    private final LedgerSetup setup;
    private final InFlight inFlight;
    private final List<PartitionProgress> lanes;
    private final Completion completion;
    private final List<OutputCheck> checks;
    private final Accounts accounts;

    long answeredSends;
    long failedSends;

    /** Deliveries that have had a sign from the job. */
    long taken;

    /** Those, with the ones that a filter has passed over. */
    long cameThrough;

    /** Deliveries that owe no more outputs. */
    long settled;

    Outstanding(
            LedgerSetup setup,
            InFlight inFlight,
            List<PartitionProgress> lanes,
            Completion completion,
            List<OutputCheck> checks,
            Accounts accounts) {
        this.setup = setup;
        this.inFlight = inFlight;
        this.lanes = lanes;
        this.completion = completion;
        this.checks = checks;
        this.accounts = accounts;
    }

    private long sends() {
        return inFlight.next() / setup.groups();
    }

    public long answeredSends() {
        return answeredSends;
    }

    /** Deliveries whose outputs have been seen or given up, or that were read and owe none. */
    public long outputs() {
        return settled + accounts.outputsGivenUp;
    }

    /** Every record before this offset has been accounted for, in every group. */
    public long doneOffset(int partition) {
        return lanes.get(partition * setup.groups()).doneOffset();
    }

    /** Messages that the engine has yet to read, as the mean of its groups. */
    public long backlog() {
        return sends()
                - failedSends
                - Math.floorDiv(cameThrough + accounts.readsUnreported + accounts.writtenOff, setup.groups());
    }

    /** Messages that were read, and whose outputs have yet to be seen. */
    public long outputsDue() {
        return setup.owesOutputs()
                ? -Math.floorDiv(outputs() - cameThrough - accounts.readsUnreported, setup.groups())
                : 0;
    }

    /** When the oldest message that is not yet accounted for was sent. */
    public OptionalLong oldestSentMicros() {
        return held() == 0
                ? OptionalLong.empty()
                : OptionalLong.of(inFlight.oldest().get(Delivery.Field.SENT));
    }

    /** Deliveries held in memory. */
    public long held() {
        return inFlight.size();
    }

    /** Whether those, with what the checks of outputs keep, are all that memory can take. */
    public boolean isFull() {
        return held() + checks.stream().mapToLong(OutputCheck::held).sum() > MAX_ENTRIES;
    }

    /** Deliveries that have had no sign from the job, and are not given up. */
    long open() {
        return inFlight.next() - taken - accounts.silent;
    }

    /** Whether every send is answered and the engine has reached the end of every partition. */
    public boolean caughtUp() {
        return answeredSends == sends() && completion.caughtUp(open());
    }

    /** Whether silence is a hang even after the last send. Of a job that may skip inputs, only a further one tells. */
    public boolean readsToTheEnd() {
        return completion.readsToTheEnd();
    }

    /** Whether the broker has reported the commit of all that was read, if it reports any. */
    public boolean knowsCommitsOfReads() {
        return !setup.commits() || lanes.stream().allMatch(PartitionProgress::knowsCommitsOfReads);
    }
}
