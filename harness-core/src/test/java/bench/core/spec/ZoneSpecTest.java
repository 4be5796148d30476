package bench.core.spec;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ZoneSpecTest {
    @Example
    void leadersTakeTurnsFromOutsideTheClientsZone() {
        ZoneSpec zones = new ZoneSpec(3, Duration.ofMillis(1));

        assertThat(IntStream.range(0, 3).mapToObj(partition -> zones.replicasOf(partition, 3, 3)))
                .containsExactly(List.of(2, 3, 1), List.of(3, 1, 2), List.of(1, 2, 3));
    }

    @Property(seed = "7")
    void replicasAreInAsManyZonesAsThereAre(
            @ForAll @IntRange(min = 2, max = 5) int count,
            @ForAll @IntRange(min = 5, max = 16) int brokers,
            @ForAll @IntRange(min = 1, max = 5) int replicas,
            @ForAll @IntRange(max = 10_000) int partition) {
        ZoneSpec zones = new ZoneSpec(count, Duration.ofMillis(1));

        List<Integer> chosen = zones.replicasOf(partition, replicas, brokers);

        assertThat(chosen).hasSize(replicas).doesNotHaveDuplicates().allMatch(one -> one >= 1 && one <= brokers);
        assertThat(chosen.stream().map(zones::zoneOf).distinct()).hasSize(Math.min(count, replicas));
    }
}
