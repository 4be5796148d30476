package bench.core.ledger.distributed;

import bench.core.result.Details;
import bench.core.summary.Summary;
import bench.core.summary.Tally;
import java.util.List;
import java.util.Optional;

/** What became of the messages of a measured step, from the workers' final accounts. */
public sealed interface Settlement permits Reconciliation, OutputAccounts {
    List<LoadLedger.Account> loads();

    /** Of each load worker's messages, from {@link Count#READ} on. */
    List<Tally> byWorker();

    /** What the workers know of the step beyond its seconds. */
    void addTo(Summary summary);

    /** Nothing before the first ack. Takes how far the broker's clock was taken to be ahead of all workers'. */
    Optional<Details.BrokerClock> brokerClock(long correctionMicros);
}
