package bench.runner.load;

import bench.core.ledger.distributed.LoadLedger;
import bench.core.ledger.distributed.MergedLedger;
import bench.core.ledger.distributed.Reconciliation;
import bench.core.ledger.distributed.Settlement;
import bench.runner.worker.Worker;
import bench.runner.worker.WorkerMessage;
import bench.runner.worker.WorkerPool;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Holds the ranges that the readers have read against those that the load workers had acknowledged. */
final class ReadsOfWorkers implements WorkerAccounts {
    private final WorkerPool pool;
    private final MergedLedger ledger;
    private List<LoadLedger.Account> stopped = List.of();

    /** The backlog alone would not show it, once two instances have read the same messages. */
    private boolean shortOfTheEnd;

    ReadsOfWorkers(WorkerPool pool, MergedLedger ledger) {
        this.pool = pool;
        this.ledger = ledger;
    }

    /** Ranges are asked for only in a second in which the counts say that the readers may be at the end. */
    @Override
    public BooleanSupplier chase(List<LoadLedger.Account> accounts) {
        stopped = accounts;
        lookAgain();
        AtomicLong known = new AtomicLong(ledger.knownUntilMicros());
        AtomicLong reads = new AtomicLong(ledger.reads());
        return () -> {
            if (shortOfTheEnd
                    && known.getAndSet(ledger.knownUntilMicros()) < known.get()
                    && (reads.getAndSet(ledger.reads()) == reads.get() || ledger.unfinished() == 0)) {
                lookAgain();
            }
            return !shortOfTheEnd;
        };
    }

    @Override
    public boolean readsAreOwed() {
        return shortOfTheEnd;
    }

    @Override
    public void lookAgain() {
        shortOfTheEnd = !reconcile(WorkerMessage.Kind.ACCOUNT).reachedEnd();
    }

    @Override
    public void stopped(boolean reachedEnd) {
        shortOfTheEnd = false;
    }

    @Override
    public Settlement settle() {
        return reconcile(WorkerMessage.Kind.FINAL_ACCOUNT);
    }

    private Reconciliation reconcile(WorkerMessage.Kind ask) {
        return new Reconciliation(
                pool.ready.setup(),
                stopped,
                Worker.ask(pool.readers, ask, WorkerMessage.Reads.class).stream()
                        .map(WorkerMessage.Reads::account)
                        .toList());
    }
}
