package bench.runner.load;

import bench.core.ledger.distributed.LoadLedger;
import bench.core.ledger.distributed.Settlement;
import bench.core.stats.OutputFields;
import bench.core.value.Rate;
import bench.runner.scope.StepListener;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** How the coordinator learns what became of the workers' messages: from the readers' reads, or from the outputs. */
interface WorkerAccounts extends StepListener {
    /** For while nothing is in flight. */
    default void prepareFor(Rate rate) {}

    /** Returns once the load may stop without delaying a measured message, or must for want of room. */
    default void coolDown(BooleanSupplier noRoom) {}

    /** Takes the accounts of the load workers, which have stopped. Returns what tells, when asked often, whether the subject has reached the end. */
    BooleanSupplier chase(List<LoadLedger.Account> stopped);

    /** Whether silence is a hang although nothing is being sent. */
    default boolean readsAreOwed() {
        return false;
    }

    /** The subject is about to be given up as too slow, by reports that lag. */
    default void lookAgain() {}

    /** The wait for the end is over. */
    void stopped(boolean reachedEnd);

    Settlement settle();

    /** Null where outputs are not followed. */
    default @Nullable Boolean timesOnOneClock() {
        return null;
    }

    /** Some of the latest outputs, by a hash of their inputs' payloads. */
    default Map<Integer, List<OutputFields>> outputSample() {
        return Map.of();
    }
}
