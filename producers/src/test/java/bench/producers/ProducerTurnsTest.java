package bench.producers;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ProducerTurnsTest {
    @Property(seed = "1", tries = 200)
    void messageGoesOnlyWhereAMarkerHasBeenAndEveryProducerSends(
            @ForAll @IntRange(min = 1, max = 12) int producers,
            @ForAll @IntRange(min = 1, max = 5) int each,
            @ForAll @IntRange(min = 1, max = 9) int topics) {
        int partitions = each * topics;
        ProducerTurns turns = new ProducerTurns(producers, partitions, topics);
        List<Integer> markers =
                IntStream.range(0, Math.max(producers, partitions)).boxed().toList();
        List<List<Integer>> sends = IntStream.range(0, 12 * partitions)
                .mapToObj(seq -> List.of(turns.next(seq, seq % partitions), seq % partitions / each))
                .toList();

        assertThat(markers.stream().map(turns::partitionOfMarker).distinct()).hasSize(partitions);
        assertThat(markers.stream().map(index -> List.of(turns.ofMarker(index), turns.partitionOfMarker(index) / each)))
                .containsAll(sends);
        assertThat(sends.stream().map(send -> send.get(0)).distinct()).hasSize(producers);
    }
}
