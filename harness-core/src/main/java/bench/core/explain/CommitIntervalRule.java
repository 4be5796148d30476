package bench.core.explain;

import bench.core.Text;
import bench.core.result.TracePart;
import java.util.Optional;
import java.util.stream.LongStream;

/** A job that is timed to its offset commits makes them on a timer. The inputs just before one then hardly wait. */
final class CommitIntervalRule implements CauseRule {
    private static final long ADVISED_MILLIS = 100;

    @Override
    public Optional<Claim> examine(Window window) {

        long[] lengths = window.lengths(TracePart.JOB, any -> true);
        Quantiles waits = new Quantiles(LongStream.of(lengths));
        // Behind a growing queue, only the first inputs would be quick.
        Quantiles lateWaits = new Quantiles(LongStream.of(lengths).skip(lengths.length / 2));
        long commits = window.traces.stream()
                .mapToLong(trace -> trace.input.end())
                .distinct()
                .count();
        if (!window.subject.timedByCommits()
                || 2 * commits > window.traces.size()
                || 4 * waits.at(0.05) > waits.median()
                || 4 * lateWaits.at(0) > waits.median()) {
            return Optional.empty();
        }
        String evidence = "It commits " + Text.counted(commits, "time") + " for " + Text.count(window.traces.size())
                + " inputs, and the quickest of them waits " + Claim.millis((double) waits.at(0)) + ".";
        long advisedMicros = Math.min(1000 * ADVISED_MILLIS, Math.max(1000, waits.median() / 5000 * 1000));
        return Optional.of(
                new Claim(CauseKind.COMMIT_INTERVAL, window.consumer, evidence, window.waiting.claimAll(any -> true))
                        .setting(advisedMicros / 1000, waits.at(0) + advisedMicros / 2.0));
    }
}
