package bench.core.ledger.distributed;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import bench.core.value.Rate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Which outputs a load worker reads. The workers of a team share the partitions of the output topics out, and tell each
 * other of the outputs of each other's inputs. Every team reads all outputs.
 *
 * @param team the workers, by their numbers from 0
 * @param oneClock whether they have one clock, so that no span from a send to an output has any skew in it
 */
public record OutputShare(List<Integer> team, boolean oneClock) {
    /** What the teams beyond the first may take from the brokers. More would be a load of its own. */
    private static final long MAX_EXTRA_PER_SECOND = 50_000;

    private static final long MAX_EXTRA_BYTES_PER_SECOND = 25_000_000;

    /** Each clock gets a team of its own, if the rate allows. Takes for each worker what is equal for equal clocks. */
    public static List<OutputShare> of(List<?> clocks, Rate rate, int messageBytes) {
        List<Integer> all = IntStream.range(0, clocks.size()).boxed().toList();
        Map<Object, List<Integer>> byClock = all.stream().collect(groupingBy(clocks::get));
        long perSecond = rate.scheduled() ? rate.perSecond() : rate.equals(Rate.SYNC) ? 0 : Integer.MAX_VALUE;
        long extra = perSecond * (byClock.size() - 1);
        boolean affordable =
                extra <= Math.min(MAX_EXTRA_PER_SECOND, MAX_EXTRA_BYTES_PER_SECOND / Math.max(1, messageBytes));
        return clocks.stream()
                .map(clock -> new OutputShare(affordable ? requireNonNull(byClock.get(clock)) : all, affordable))
                .toList();
    }

    /** Takes the place of a partition among those of all output topics. */
    public boolean reads(int worker, int partition) {
        return team.get(partition % team.size()) == worker;
    }
}
