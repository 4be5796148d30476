package bench.core.result;

import java.util.List;

/**
 * What became of the measured messages. From {@code read} on, a message counts once for each group.
 *
 * @param unread those that a slow engine had not reached
 * @param missing those that the engine passed over
 * @param perPartition messages read
 */
public record Counts(
        long sent,
        long acked,
        long failed,
        long read,
        long unread,
        long missing,
        long duplicate,
        long reordered,
        List<Long> perPartition) {}
