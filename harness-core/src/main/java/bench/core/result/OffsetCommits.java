package bench.core.result;

import bench.core.Text;

/**
 * Of a job with no output, whose reads are the commits of its offsets.
 *
 * @param commits those that covered a measured input, once for each partition
 * @param slack the mean milliseconds for which an input's commit waited for the later inputs that it covered
 */
@Detail.Saved(as = "offsetCommits")
public record OffsetCommits(long commits, double inputsPerCommit, double slack) implements Detail {
    public String describe() {
        return Text.format(
                "a read is the commit of its offset, so each latency is an upper bound. A commit covers %,.1f inputs of a partition, and %s ms of the mean may be only the wait for it",
                inputsPerCommit, Text.millis(slack));
    }
}
