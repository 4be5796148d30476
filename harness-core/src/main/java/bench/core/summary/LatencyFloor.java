package bench.core.summary;

import java.util.Arrays;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The lowest latency in each stretch of a step. A stall or a batch raises many latencies, but only a backlog
 * that never empties raises the lowest.
 */
final class LatencyFloor {
    private final long[] floors = new long[96];
    private long stretchMicros = 10_000;
    private int used;
    private long samples;

    LatencyFloor() {
        Arrays.fill(floors, Long.MAX_VALUE);
    }

    void record(long sinceStartMicros, long latencyMicros) {
        while (sinceStartMicros / stretchMicros >= floors.length) {
            for (int i = 0; i < floors.length; i++) {
                floors[i] = 2 * i < floors.length ? Math.min(floors[2 * i], floors[2 * i + 1]) : Long.MAX_VALUE;
            }
            stretchMicros *= 2;
            used = (used + 1) / 2;
        }
        int index = (int) Math.max(0, sinceStartMicros / stretchMicros);
        floors[index] = Math.min(floors[index], latencyMicros);
        used = Math.max(used, index + 1);
        samples++;
    }

    Floors.Lane packed() {
        Map<Long, Long> lowest = new TreeMap<>();
        IntStream.range(0, used)
                .filter(index -> floors[index] != Long.MAX_VALUE)
                .forEach(index -> lowest.put(index * stretchMicros, floors[index]));
        return new Floors.Lane(lowest, samples);
    }

    void add(Floors.Lane other) {
        other.lowest().forEach(this::record);
        samples += other.samples() - other.lowest().size();
    }

    long samples() {
        return samples;
    }

    /** How far the floor rose, if it rose all along and by more than noise. */
    OptionalLong growthMicros() {
        OptionalLong steep = riseOver(Math.max(200_000, used * stretchMicros * 2 / 3 / 50));
        return steep.isPresent() ? steep : steadyRise();
    }

    /** A load that is a percent too high adds little, but in every sixth of the step, which noise hardly ever does. */
    private OptionalLong steadyRise() {
        long[] sixths = IntStream.range(0, 6)
                .mapToLong(sixth -> lowest(used * sixth / 6, used * (sixth + 1) / 6))
                .toArray();
        long least = Math.max(2000, used * stretchMicros / 6 / 500);
        boolean steady = IntStream.range(1, 6)
                .allMatch(sixth -> sixths[sixth] != Long.MAX_VALUE && sixths[sixth] - sixths[sixth - 1] > least);
        return steady ? OptionalLong.of(sixths[5] - sixths[0]) : OptionalLong.empty();
    }

    /** For a search, whose steps are short and begin with no backlog: how far the floor rose, if it doubled. */
    OptionalLong creepMicros() {
        return riseOver(Math.max(10_000, lowest(0, used / 3)));
    }

    private OptionalLong riseOver(long noise) {
        long first = lowest(0, used / 3);
        long middle = lowest(used / 3, used * 2 / 3);
        long last = lowest(used * 2 / 3, used);
        if (first == Long.MAX_VALUE || last == Long.MAX_VALUE || middle == Long.MAX_VALUE) {
            return OptionalLong.empty();
        }

        boolean grew = last - first > noise && middle - first > noise / 4 && last - middle > noise / 4;
        return grew ? OptionalLong.of(last - first) : OptionalLong.empty();
    }

    private long lowest(int from, int to) {
        return Arrays.stream(floors, from, to).min().orElse(Long.MAX_VALUE);
    }
}
