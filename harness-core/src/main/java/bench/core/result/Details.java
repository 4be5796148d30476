package bench.core.result;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a fork knows because it sent the messages itself. Each part is there if the scenario and the cluster give it. */
public record Details(
        @Nullable OutputCounts outputs,
        @Nullable Answers answers,
        @Nullable Background background,
        @Nullable Breakdown breakdown,
        @Nullable BrokerClock clock,
        List<RemoteClockOffset> remoteClocks,
        List<GroupFigures> groups,
        List<StageFigures> stages,
        List<FaultFigures> faults,
        @Nullable FineTimeline timeline,
        @Nullable Double catchUpSeconds,
        List<WorkerFigures> workers) {
    public static final Details NONE = new Details(
            null, null, null, null, null, List.of(), List.of(), List.of(), List.of(), null, null, List.of());

    /** The figures of its faults and of its backlog, with times in milliseconds. */
    public Map<Statistic, Double> recoveries() {
        Map<Statistic, Double> figures = FaultFigures.totals(faults);
        if (catchUpSeconds != null) {
            figures.put(Statistic.CATCH_UP, catchUpSeconds * 1000);
        }
        return figures;
    }

    /**
     * A measurement with faults, from its start.
     *
     * @param step the length of each
     * @param worst the longest latency of the messages that were due in each step; 0 if none came through
     * @param done the messages that came through in each step
     */
    public record FineTimeline(double step, List<Double> worst, List<Long> done) {}

    /**
     * What one of several groups made of the messages.
     *
     * @param group counts from 1
     * @param spans those that end at its read or its output
     */
    public record GroupFigures(
            int group,
            long read,
            long unread,
            long missing,
            long duplicate,
            long reordered,
            Map<String, SpanStats> spans) {}

    /**
     * What became of a job's outputs.
     *
     * @param pending those of messages that were read, but still on their way when a slow or failed run ended
     */
    public record OutputCounts(long seen, long pending, long missing, long wrong, long duplicate) {}

    /**
     * The second topic over the measurement, in messages a second.
     *
     * @param behind the messages that were due and not acknowledged at its end
     */
    public record Background(int partitions, long target, double achieved, long behind) {}

    /**
     * How far the broker's clock is ahead of the coordinator's.
     *
     * @param correction what was taken off {@code append}; 0 unless the bounds exclude zero
     * @param uncertainty the most by which the correction can be wrong
     */
    public record BrokerClock(double lowerBound, double upperBound, double correction, double uncertainty) {}

    /**
     * How far another JVM's clock is ahead of the coordinator's, as measured over the link and taken off its times.
     *
     * @param uncertainty the most by which that was wrong, at any time of the measurement
     */
    public record RemoteClockOffset(String jvm, double offset, double uncertainty) {}
}
