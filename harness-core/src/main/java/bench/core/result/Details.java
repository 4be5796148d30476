package bench.core.result;

import bench.core.Text;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parts that a result has beyond those of every result. */
public record Details(List<Detail> parts) {
    public static final Details NONE = new Details(List.of());

    /** In one order, however they were added. */
    public Details {
        List<Class<? extends Detail>> order = Detail.types();
        parts = parts.stream()
                .sorted(Comparator.comparingInt(part -> order.indexOf(part.getClass())))
                .toList();
    }

    public <D extends Detail> List<D> all(Class<D> type) {
        return parts.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public <D extends Detail> Optional<D> find(Class<D> type) {
        return all(type).stream().findFirst();
    }

    public boolean has(Class<? extends Detail> type) {
        return parts.stream().anyMatch(type::isInstance);
    }

    /** The figures of its faults and of its backlog, with times in milliseconds. */
    public Map<Statistic, Double> recoveries() {
        Map<Statistic, Double> figures = FaultFigures.totals(all(FaultFigures.class));
        find(CatchUp.class).ifPresent(catchUp -> figures.put(Statistic.CATCH_UP, catchUp.seconds() * 1000));
        return figures;
    }

    /** From the start of a job's process until it had worked its backlog off. */
    @Detail.Saved(as = "catchUpSeconds")
    public record CatchUp(@JsonValue double seconds) implements Detail {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        public CatchUp {}
    }

    /** A time for which an observed job's inputs waited and no output came, in milliseconds from the start. */
    @Detail.Saved(as = "stalls", several = true)
    public record Stall(double at, double length) implements Detail {}

    /**
     * The figures of {@code throughput}, beside the rate.
     *
     * @param megabytesPerSecond of keys and values, in millions of bytes
     * @param halves the rate of each half of the messages; none if there were too few
     * @param committedOffsets the sum over the partitions, as the broker has it; the warm-up's too
     */
    @Detail.Saved(as = "throughput")
    public record Volume(
            double seconds,
            double megabytesPerSecond,
            List<Double> halves,
            @Nullable Double millionsPerCent,
            @Nullable Long committedOffsets)
            implements Detail {
        public String describe() {
            return Text.format("%.1f MB/s for %.2f s", megabytesPerSecond, seconds)
                    + (millionsPerCent == null ? "" : Text.format(", %.2f million messages per cent", millionsPerCent))
                    + (committedOffsets == null ? "" : ", " + Text.count(committedOffsets) + " offsets committed");
        }
    }

    /**
     * A measurement with faults, from its start.
     *
     * @param step the length of each
     * @param worst the longest latency of the messages that were due in each step; 0 if none came through
     * @param done the messages that came through in each step
     */
    @Detail.Saved(as = "timeline")
    public record FineTimeline(double step, List<Double> worst, List<Long> done) implements Detail {}

    /**
     * What one of several groups made of the messages.
     *
     * @param group counts from 1
     * @param spans those that end at its read or its output
     */
    @Detail.Saved(as = "groups", several = true)
    public record GroupFigures(
            int group,
            long read,
            long unread,
            long missing,
            long duplicate,
            long reordered,
            Map<String, SpanStats> spans)
            implements Detail {}

    /**
     * What became of a job's outputs.
     *
     * @param pending those of messages that were read, but still on their way when a slow or failed run ended
     */
    @Detail.Saved(as = "outputs")
    public record OutputCounts(long seen, long pending, long missing, long wrong, long duplicate) implements Detail {
        public OutputCounts plus(OutputCounts other) {
            return new OutputCounts(
                    seen + other.seen,
                    pending + other.pending,
                    missing + other.missing,
                    wrong + other.wrong,
                    duplicate + other.duplicate);
        }
    }

    /**
     * The second topic over the measurement, in messages a second.
     *
     * @param behind the messages that were due and not acknowledged at its end
     */
    @Detail.Saved(as = "background")
    public record Background(int partitions, long target, double achieved, long behind) implements Detail {
        public String describe() {
            return Text.format("%,d partitions, %,.0f/s of %,d/s", partitions, achieved, target);
        }
    }

    /**
     * How far the broker's clock is ahead of the coordinator's.
     *
     * @param correction what was taken off {@code append}; 0 unless the bounds exclude zero
     * @param uncertainty the most by which the correction can be wrong
     */
    @Detail.Saved(as = "clock")
    public record BrokerClock(double lowerBound, double upperBound, double correction, double uncertainty)
            implements Detail {}

    /**
     * How far another JVM's clock is ahead of the coordinator's, as measured over the link and taken off its times.
     *
     * @param uncertainty the most by which that was wrong, at any time of the measurement
     */
    @Detail.Saved(as = "remoteClocks", several = true)
    public record RemoteClockOffset(String jvm, double offset, double uncertainty) implements Detail {}
}
