package bench.core.summary;

import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The lowest latencies of all messages and of each partition's in each group, since one that keeps up would hide the others. */
public final class Floors {
    /** The lowest of fewer messages is mostly chance. */
    private static final int MIN_PARTITION_SAMPLES = 200;

    /** One partition's floor, for another process. It has the lowest latency by the start of each stretch. */
    public record Lane(Map<Long, Long> lowest, long samples) {}

    private final int groups;
    private final LatencyFloor all = new LatencyFloor();
    private final @Nullable LatencyFloor[] byLane;

    public Floors(int partitions, int groups) {
        this.groups = groups;
        byLane = new LatencyFloor[partitions * groups];
    }

    public void record(int lane, long sinceStartMicros, long latencyMicros) {
        all.record(sinceStartMicros, latencyMicros);
        of(lane).record(sinceStartMicros, latencyMicros);
    }

    private LatencyFloor of(int lane) {
        LatencyFloor own = byLane[lane];
        if (own == null) {
            own = new LatencyFloor();
            byLane[lane] = own;
        }
        return own;
    }

    /** Those with too few samples to be judged. With the same of other workers there may be enough. */
    public Map<Integer, Lane> unjudged() {
        Map<Integer, Lane> lanes = new TreeMap<>();
        for (int lane = 0; lane < byLane.length; lane++) {
            LatencyFloor own = byLane[lane];
            if (own != null && own.samples() < MIN_PARTITION_SAMPLES) {
                lanes.put(lane, own.packed());
            }
        }
        return lanes;
    }

    /** Of a step that began at the same time. */
    public void add(Map<Integer, Lane> unjudged) {
        unjudged.forEach((lane, floor) -> of(lane).add(floor));
    }

    public Optional<Growth> growth() {
        return growthOf(all, null)
                .or(() -> IntStream.range(0, byLane.length)
                        .boxed()
                        .flatMap(lane -> Optional.ofNullable(byLane[lane])
                                .filter(floor -> floor.samples() >= MIN_PARTITION_SAMPLES)
                                .flatMap(floor -> growthOf(floor, lane / groups))
                                .stream())
                        .max(Comparator.comparingLong(Growth::micros)));
    }

    public Optional<Growth> creep() {
        return all.creepMicros().stream()
                .mapToObj(micros -> new Growth(micros, null))
                .findFirst();
    }

    private static Optional<Growth> growthOf(LatencyFloor floor, @Nullable Integer partition) {
        return floor.growthMicros().stream()
                .mapToObj(micros -> new Growth(micros, partition))
                .findFirst();
    }
}
