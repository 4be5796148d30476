package bench.core.explain;

import bench.core.Text;
import bench.core.spec.InputTopics;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;

/** The inputs of one partition wait several times as long for the job as those of its topic's others. */
final class SlowPartitionRule implements CauseRule {

    private static final double FACTOR = 3;

    @Override
    public Optional<Claim> examine(Window window) {
        Map<Integer, LongSummaryStatistics> waits = new HashMap<>();
        for (int index = 0; index < window.traces.size(); index++) {
            waits.computeIfAbsent(window.traces.get(index).input.partition(), any -> new LongSummaryStatistics())
                    .accept(window.waiting.left(index));
        }
        var slowest = Collections.max(
                waits.entrySet(), Comparator.comparingLong(own -> own.getValue().getSum()));
        LongSummaryStatistics others = new LongSummaryStatistics();
        int partition = slowest.getKey();
        InputTopics topics = window.topics;
        waits.forEach((other, own) -> {
            if (other != partition && topics.topicOf(other) == topics.topicOf(partition)) {
                others.combine(own);
            }
        });
        if (others.getCount() == 0 || slowest.getValue().getAverage() < FACTOR * others.getAverage()) {
            return Optional.empty();
        }
        String evidence = Text.format(
                "Partition %d%s has %.0f%% of the inputs. They wait %s for the job, and the others %s.",
                partition % topics.partitionsEach(),
                topics.names().size() > 1 ? " of " + topics.nameOf(partition) : "",
                100.0 * slowest.getValue().getCount() / window.traces.size(),
                Claim.millis(slowest.getValue().getAverage()),
                Claim.millis(others.getAverage()));
        return Optional.of(new Claim(
                CauseKind.SLOW_PARTITION,
                window.consumer,
                evidence,
                window.waiting.claimAll(trace -> trace.input.partition() == partition)));
    }
}
