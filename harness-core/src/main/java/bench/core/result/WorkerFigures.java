package bench.core.result;

import bench.core.Text;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One worker's part in a measurement. For a load worker the counts are of the messages that it sent, whoever read them.
 *
 * @param node the Kubernetes node that it ran on
 * @param offset the milliseconds that were taken off its times
 * @param uncertainty the most by which that was wrong, before or after the measurement, but for an error that all workers share
 * @param reportedBytes what it sent to the coordinator from the start of the measurement to its end
 * @param oneClock for a load worker that follows outputs, whether each was timed on the clock that sent its input
 */
@Detail.Saved(as = "workers", several = true)
public record WorkerFigures(
        String name,
        @Nullable String node,
        long sent,
        long acked,
        long failed,
        long read,
        long unread,
        long missing,
        long duplicate,
        double offset,
        double uncertainty,
        long reportedBytes,
        @Nullable Boolean oneClock)
        implements Detail {
    public static final String LOAD = "load";

    public boolean sends() {
        return name.startsWith(LOAD);
    }

    private static List<WorkerFigures> followingOutputs(List<WorkerFigures> workers) {
        return workers.stream().filter(worker -> worker.oneClock != null).toList();
    }

    /** The most by which the clocks of a sender and of a reader can differ, in milliseconds. Load workers read the outputs. */
    static double clockBound(List<WorkerFigures> workers) {
        List<WorkerFigures> both = followingOutputs(workers);
        return !both.isEmpty()
                ? 2
                        * both.stream()
                                .mapToDouble(WorkerFigures::uncertainty)
                                .max()
                                .orElseThrow()
                : workers.stream()
                        .collect(Collectors.toMap(WorkerFigures::sends, WorkerFigures::uncertainty, Math::max))
                        .values()
                        .stream()
                        .mapToDouble(Double::doubleValue)
                        .sum();
    }

    /** The most by which the workers' clocks can make a span wrong, in milliseconds. */
    public static double clockError(List<WorkerFigures> workers, Span span) {
        boolean shareAClock = workers.stream()
                        .map(worker -> worker.node + " " + worker.offset)
                        .distinct()
                        .count()
                <= 1;
        return !span.endsAtReader() || span.needs(Moment.OUTPUT) || shareAClock || timeOnOneClock(workers)
                ? 0
                : clockBound(workers);
    }

    private static boolean timeOnOneClock(List<WorkerFigures> workers) {
        List<WorkerFigures> both = followingOutputs(workers);
        return !both.isEmpty() && both.stream().allMatch(worker -> Boolean.TRUE.equals(worker.oneClock));
    }

    public static String describe(List<WorkerFigures> workers) {
        long load = workers.stream().filter(WorkerFigures::sends).count();
        long nodes = workers.stream()
                .map(WorkerFigures::node)
                .filter(Objects::nonNull)
                .distinct()
                .count();
        String roles = followingOutputs(workers).isEmpty()
                ? load + " sending and " + (workers.size() - load) + " reading"
                : load + " sending and reading the outputs"
                        + (workers.size() > load ? ", and " + (workers.size() - load) + " with the engine" : "");
        return roles + ", on "
                + (nodes == 0 ? "this machine" : nodes == 1 ? "1 node" : nodes + " nodes")
                + (timeOnOneClock(workers)
                        ? "; each output is timed on the clock that sent its input"
                        : "; their clocks are known to within " + Text.millis(clockBound(workers))
                                + " ms of each other");
    }
}
