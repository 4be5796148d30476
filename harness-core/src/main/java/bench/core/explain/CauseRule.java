package bench.core.explain;

import java.util.List;
import java.util.Optional;

/** Looks for one cause in a window, and claims the time that it accounts for. */
interface CauseRule {
    /** Those with the most direct evidence come first. The last takes what is left of the wait for the job. */
    List<CauseRule> ALL = List.of(
            new CommitIntervalRule(),
            new RoundTripRule(),
            new ThrottleRule(),
            new NagleRule(),
            new RebalanceRule(),
            new MinBytesRule(),
            new TransactionRule(),
            new BatchEngineRule(),
            new LongPollRule(),
            new CommitRule(),
            new FlushRule(),
            new PollPauseRule(),
            new ProcessPauseRule(),
            new LingerRule(),
            new SlowPartitionRule(),
            new BacklogRule(),
            new ProcessingRule());

    Optional<Claim> examine(Window window);
}
