package bench.core.explain;

import bench.core.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The job commits after each record or each poll, and waits for the answer. */
final class CommitRule implements CauseRule {

    /** The client's own share of a call, on each side of what the relay sees. */
    private static final long TURN_MICROS = 300;

    @Override
    public Optional<Claim> examine(Window window) {
        List<WireEvent.Timing> commits = window.calls(WireEvent.Purpose.OFFSET_COMMIT);
        long fetches = window.traces.stream()
                .map(trace -> trace.fetch.timing())
                .distinct()
                .count();
        boolean eachRecord = commits.size() >= 0.9 * window.traces.size();
        if (window.subject.timedByCommits()
                || commits.size() < 0.5 * fetches
                || 2 * overlapping(window) > commits.size()
                || window.concurrent()) {
            return Optional.empty();
        }
        long usual = new Quantiles(commits.stream().mapToLong(WireEvent.Timing::roundTrip)).median();
        String evidence = "It commits after " + (eachRecord ? "each record" : "most polls") + ", "
                + Text.count(commits.size()) + " times for " + Text.count(window.traces.size())
                + " inputs, and a commit takes " + Claim.millis((double) usual) + ".";
        Intervals calls = Intervals.of(commits.stream()
                .map(commit ->
                        new Intervals.Interval(commit.begun(), commit.forwarded()).widened(TURN_MICROS, TURN_MICROS)));
        return Optional.of(
                new Claim(CauseKind.COMMIT_PER_RECORD, window.consumer, evidence, window.waiting.claim(calls)));
    }

    /** Those that a connection sent before its last was answered, as a job does that does not wait. */
    private static long overlapping(Window window) {
        Map<Long, Long> answered = new HashMap<>();
        long count = 0;
        for (WireEvent.Call call : window.events(WireEvent.Call.class).toList()) {
            if (call.purpose() == WireEvent.Purpose.OFFSET_COMMIT) {
                Long before = answered.put(call.connection(), call.timing().answered());
                count += before != null && call.timing().asked() < before ? 1 : 0;
            }
        }
        return count;
    }
}
