package bench.core.ledger;

import bench.core.Text;
import org.jspecify.annotations.Nullable;

/**
 * A backlog that grew all along.
 *
 * @param micros the waiting time that it added
 * @param partition null if it shows over all partitions together
 */
public record Growth(long micros, @Nullable Integer partition) {
    public String describe() {
        return "backlog" + (partition == null ? "" : " of partition " + partition) + " grew by "
                + Text.count(micros / 1000.0) + " ms";
    }
}
