package bench.core.ledger;

import static bench.core.ledger.Life.Field.APPEND_MILLIS;
import static bench.core.ledger.Life.Field.COMMIT;
import static bench.core.ledger.Life.Field.FETCHED;
import static bench.core.ledger.Life.Field.READ;
import static bench.core.ledger.Life.Field.SENT;

import bench.core.result.Breakdown;
import java.util.Optional;

/** Splits the time from {@code sent} to {@code read} into its parts. */
final class BreakdownTally {
    private long count;
    private long withCommit;
    private double publish;
    private double afterAppend;
    private double commit;
    private double catchUp;

    void record(Life life, long correctionMicros) {
        // The broker cut its time down to a whole millisecond, so on average it was half a millisecond later.
        long append = life.get(APPEND_MILLIS) * 1000 + 500 - correctionMicros;
        count++;
        publish += (double) (append - life.get(SENT));
        afterAppend += (double) (life.get(READ) - append);
        if (life.has(COMMIT)) {
            withCommit++;
            commit += (double) (life.get(COMMIT) - append);
            if (life.has(FETCHED)) {
                catchUp += (double) Math.max(0, life.get(READ) - life.get(FETCHED));
            }
        }
    }

    /** Where readers share a partition, the first read of one says nothing about the fetch of another. */
    Optional<Breakdown> means(boolean shared) {
        if (count == 0) {
            return Optional.empty();
        } else if (withCommit < count) {
            return Optional.of(new Breakdown(
                    mean(publish),
                    null,
                    null,
                    null,
                    mean(afterAppend),
                    null,
                    null,
                    null,
                    (withCommit == 0 ? "The broker gave no commit times" : "Some messages have no commit time")
                            + ", so commit, catchUp and fetch are merged in afterAppend."));
        } else if (shared) {
            return Optional.of(new Breakdown(
                    mean(publish),
                    mean(commit),
                    0.0,
                    mean(afterAppend - commit),
                    null,
                    null,
                    null,
                    null,
                    "The readers share partitions, so catchUp is merged in fetch."));
        }
        return Optional.of(new Breakdown(
                mean(publish),
                mean(commit),
                mean(catchUp),
                mean(afterAppend - commit - catchUp),
                null,
                null,
                null,
                Breakdown.FIRST_READ,
                ""));
    }

    private double mean(double sumMicros) {
        return Math.round(sumMicros / count * 1000) / 1e6;
    }
}
