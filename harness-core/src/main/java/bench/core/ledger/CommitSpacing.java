package bench.core.ledger;

import bench.core.Text;
import bench.core.result.Finding;
import bench.core.result.OffsetCommits;
import bench.core.summary.Summary;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * How coarse the figures are of a job that is timed to its offset commits. The last input under a commit shows how soon the
 * job can be done with one. What the earlier ones waited beyond that may be nothing but the commit's timer.
 */
public final class CommitSpacing implements Recorder {
    /** The inputs so far under one commit, in whichever partitions. */
    private record Covered(long inputs, long lastSentMicros) {}

    private final long[] commitMicros;

    /** By their times, the commits that may yet cover an input. */
    private final NavigableMap<Long, Covered> covered = new TreeMap<>();

    private long commits;
    private long inputs;
    private double slackMicros;
    private double latencyMicros;

    public CommitSpacing(int partitions) {
        commitMicros = new long[partitions];
    }

    @Override
    public void message(Delivery delivery) {
        if (!delivery.has(Delivery.Field.READ)) {
            return;
        }
        int partition = delivery.partition();
        long sentMicros = delivery.get(Delivery.Field.SENT);
        if (commitMicros[partition] != delivery.get(Delivery.Field.READ)) {
            commitMicros[partition] = delivery.get(Delivery.Field.READ);
            commits++;
        }
        covered.headMap(sentMicros).clear();
        Covered before = covered.getOrDefault(commitMicros[partition], new Covered(0, sentMicros));
        covered.put(commitMicros[partition], new Covered(before.inputs() + 1, sentMicros));
        slackMicros += (double) before.inputs() * (sentMicros - before.lastSentMicros());
        latencyMicros += (double) (commitMicros[partition] - sentMicros);
        inputs++;
    }

    public void addTo(Summary step) {
        if (inputs == 0) {
            return;
        }
        OffsetCommits figures = new OffsetCommits(
                commits, Math.round(10.0 * inputs / commits) / 10.0, Math.round(slackMicros / inputs) / 1000.0);
        step.details.add(figures);
        if (2 * slackMicros > latencyMicros) {
            step.findings.add(
                    Finding.Kind.COARSE.saying(
                            Text.millis(figures.slack()) + " ms of the mean of "
                                    + Text.millis(latencyMicros / inputs / 1000)
                                    + " ms may be only the wait for the job's next commit. Have it commit after each batch, or lower auto.commit.interval.ms."));
        }
    }

    /** For the next measured step. */
    public void reset() {
        Arrays.fill(commitMicros, 0);
        covered.clear();
        commits = 0;
        inputs = 0;
        slackMicros = 0;
        latencyMicros = 0;
    }
}
