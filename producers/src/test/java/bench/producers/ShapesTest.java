package bench.producers;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import bench.api.internal.Payloads;
import bench.core.Subcommand;
import bench.core.setting.Scenario;
import bench.core.spec.InputTopics;
import bench.core.spec.Load;
import bench.core.spec.RunSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class ShapesTest {
    private static RunSpec scenario(String line) {
        return RunSpec.of(Scenario.of(
                Subcommand.RUN,
                Stream.of(line.split(" ", -1))
                        .map(pair -> pair.split("=", 2))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> List.of(pair[1])))));
    }

    private static List<ProducerRecord<byte[], byte[]>> records(String line) {
        Records records = Records.of(
                new Payloads("00000000", 64, List.of(), 0, 1),
                scenario(line).workload(),
                scenario(line).payload());
        return LongStream.range(0, 50_000)
                .mapToObj(seq -> records.message("t", 6, seq))
                .toList();
    }

    private static Map<String, Long> counts(String line) {
        return records(line).stream().collect(groupingBy(record -> new String(record.key(), US_ASCII), counting()));
    }

    @Test
    void zipfGivesEachKeyTheInverseOfItsRank() {
        Map<String, Long> counts = counts("key-distribution=zipf:1 keys=4");

        // 1 + 1/2 + 1/3 + 1/4 is 25/12.
        assertThat(counts).containsOnlyKeys("0", "1", "2", "3");
        counts.forEach((key, count) -> assertThat(count).isCloseTo(24_000 / (Long.parseLong(key) + 1), within(400L)));
    }

    @Test
    void uniformKeysAreEquallyLikelyAndHaveTheirSize() {
        assertThat(counts("key-distribution=uniform keys=10 key-size=3"))
                .hasSize(10)
                .containsKeys("000", "009")
                .allSatisfy((key, count) -> assertThat(count).isCloseTo(5000, within(300L)));
    }

    @Test
    void keysFollowFromTheSeed() {
        assertThat(counts("key-distribution=zipf:1.1 keys=10M"))
                .isEqualTo(counts("key-distribution=zipf:1.1 keys=10M"))
                .isNotEqualTo(counts("key-distribution=zipf:1.1 keys=10M seed=2"));
    }

    @Test
    void keyStaysInOnePartition() {
        List<ProducerRecord<byte[], byte[]>> records = records("key-distribution=uniform keys=100");

        assertThat(records.stream()
                        .map(record -> new String(record.key(), US_ASCII) + " in " + record.partition())
                        .distinct())
                .hasSize(100);
        assertThat(records.stream().map(ProducerRecord::partition).distinct()).hasSize(6);
    }

    @Property(tries = 50, seed = "7")
    void profileIsInOrderAndGivesEachStageItsMessages(
            @ForAll @IntRange(min = 1, max = 5000) int calm, @ForAll @IntRange(min = 1, max = 5000) int peak) {
        RunSpec spec = scenario("rate-profile=" + calm + ":2s," + calm + ".." + peak + ":2s," + peak + ":2s");
        Load load = spec.load().measured();

        long[] due = LongStream.generate(Schedule.of(load, 1)::nextOffsetMicros)
                .limit(load.messages())
                .toArray();

        assertThat(due).isSorted();
        assertThat(Arrays.stream(due).boxed().collect(groupingBy(micros -> micros / 2_000_000, counting())))
                .isEqualTo(Map.of(0L, 2L * calm, 1L, (long) calm + peak, 2L, 2L * peak));
    }

    @Test
    void spreadOfAPreloadIsThatOfTheRecordsThatAreSent() {
        RunSpec spec = scenario("key-distribution=zipf:1.2 keys=50");
        Records records = Records.of(new Payloads("00000000", 64, List.of(), 0, 1), spec.workload(), spec.payload());
        long[] sent = new long[5];
        LongStream.range(0, 9000)
                .forEach(seq -> sent[records.message("t", 5, seq).partition()]++);

        assertThat(Keys.spread(spec.payload(), 9000, 5).byPartition())
                .isEqualTo(Arrays.stream(sent).boxed().toList());
    }

    @Test
    void sizesAreDrawnByWeightAndTopicsTakeTurnsWithAllTheirPartitions() {
        RunSpec spec = scenario("message-sizes=100:3,1000..1001:1 topics=2 partitions=2");
        Records records =
                Records.of(spec.payload().payloads(List.of(), "00000000"), spec, new InputTopics(List.of("a", "b"), 2));

        List<int[]> sent = LongStream.range(0, 8000)
                .mapToObj(seq -> records.message("a", 4, seq))
                .map(record -> new int[] {record.value().length, records.partitionOf(record)})
                .toList();

        Map<Integer, Long> sizes = sent.stream().collect(groupingBy(own -> own[0], counting()));
        assertThat(sizes).containsOnlyKeys(100, 1000, 1001);
        assertThat(sizes.get(100)).isCloseTo(6000, within(150L));
        assertThat(sent.stream().collect(groupingBy(own -> own[1], counting())))
                .isEqualTo(Map.of(0, 2000L, 1, 2000L, 2, 2000L, 3, 2000L));
    }
}
