package bench.producers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.core.Subcommand;
import bench.core.setting.JobSettings;
import bench.core.setting.Scenario;
import bench.core.spec.InputTopics;
import bench.core.spec.RunSpec;
import bench.producers.schema.ListedSchemas;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobRecordsTest {
    @TempDir
    Path folder;

    private JobRecords records(String file, String... options) throws IOException {
        Map<String, List<String>> typed = new HashMap<>(Map.of("job", List.of("./enrich")));
        Stream.of(options).map(pair -> pair.split("=", 2)).forEach(pair -> typed.put(pair[0], List.of(pair[1])));
        if (!file.isEmpty()) {
            typed.put(
                    "payload-file",
                    List.of(Files.writeString(folder.resolve("p"), file).toString()));
        }
        RunSpec spec = RunSpec.of(
                JobSettings.forEachJob(Scenario.of(Subcommand.RUN, typed)).get(0));
        JobPayloads payloads = JobPayloads.of(
                spec, (flag, path) -> PayloadFile.read(flag, folder.resolve(path), Optional.empty(), true));
        List<String> named = spec.topics().named().inputs();
        return new JobRecords(
                payloads, spec, new InputTopics(named.isEmpty() ? List.of("t") : named, 3), 234, new ListedSchemas());
    }

    private static String sent(JobRecords records, long seq) {
        byte[] value = records.message("t", 3, seq).value();
        records.stamp(value, 1_798_000_000_123_456L);
        return new String(value, UTF_8);
    }

    @Test
    void placeholdersAreFilledAndNothingElseChanges() throws IOException {
        JobRecords records =
                records("[{\"a\":${id},\"b\":\"é-${id}\", \"t\":${now}}, {\"c\":\"${other}\",\"d\":1.50}]");

        assertThat(sent(records, 42))
                .isEqualTo("{\"a\":1234000000000042,\"b\":\"é-1234000000000042\", \"t\":1798000000123}");
        assertThat(sent(records, 43)).isEqualTo("{\"c\":\"${other}\",\"d\":1.50}");
        assertThat(sent(records("${id};north\r\n\r\n${id};south"), 1)).isEqualTo("1234000000000001;south");
    }

    private static final String DUMP = "type:Placed,id:old\tc-1\t{\"n\":\"o-${id}\"}\nNO_HEADERS\tc-2\tnull\n";

    @Test
    void dumpKeepsItsHeadersAndTombstonesAndItsKeysUnlessTheyAreMatched() throws IOException {
        JobRecords byKey = records(DUMP);
        JobRecords byHeader = records(DUMP, "input-key=header:id", "output-key=header:id");

        assertThat(sent(byKey, 0)).isEqualTo("{\"n\":\"o-1234000000000000\"}");
        assertThat(byKey.message("t", 3, 0).key()).asString(UTF_8).isEqualTo("1234000000000000");
        assertThat(byKey.message("t", 3, 1).value()).isNull();
        assertThat(byHeader.message("t", 3, 1).key()).asString(UTF_8).isEqualTo("c-2");
        assertThat(byHeader.message("t", 3, 0).headers())
                .map(header -> header.key() + "=" + new String(header.value(), UTF_8))
                .containsExactly("type=Placed", "id=1234000000000000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"key-field=n", "input-key=n"})
    void tombstoneIsLeftOutWhereAFieldIsTheKey(String option) throws IOException {
        assertThat(sent(records(DUMP, option), 1)).isEqualTo("{\"n\":\"o-1234000000000001\"}");
    }

    @Test
    void commentAboveJsonIsRefusedAndNotSentAsAPayload() {
        assertThatThrownBy(() -> records("// exported\n{\"id\":${id}}")).hasMessageContaining("line 1");
    }

    @ParameterizedTest
    @ValueSource(ints = {64, 131, 200, 5000})
    void generatedMessageIsJsonOfTheSizeAsked(int size) throws IOException {
        String message = sent(records("", "message-size=" + size), 7);

        assertThat(message).hasSize(size);
        assertThat(new ObjectMapper().readTree(message).get("seq").asLong()).isEqualTo(1234000000000007L);
    }

    @Test
    void onlyTheExactKeyOfAnInputMatches() throws IOException {
        JobRecords records = records("{\"id\":\"1234-${id}\"}\n{\"id\":\"b-${id}\"}", "key-field=id");
        String trial = new String(records.marker("t", 2).key(), UTF_8);

        assertThat(records.numbers.match("1234-1234000000000004")).contains(new InputNumbers.Message(4));
        assertThat(records.numbers.match("b-1234000000000005")).contains(new InputNumbers.Message(5));
        assertThat(records.numbers.match(trial)).contains(new InputNumbers.Marker(2, 0));
        assertThat(List.of("b-1234000000000004", "1234000000000004", "b-1235000000000005", "b-1234500000010009", ""))
                .allMatch(key -> records.numbers.match(key).isEmpty());
    }

    @ParameterizedTest
    @CsvSource({
        "key-field=who, would repeat",
        "input-key=who, would repeat",
        "key-field=nope, every payload has",
        "key-field=at, without ${now}"
    })
    void keyThatCouldNotTellInputsApartIsRefused(String option, String message) {
        assertThatThrownBy(() -> records("{\"id\":${id},\"who\":\"a\",\"at\":${now}}", option))
                .hasMessageContaining(message);
    }

    @Test
    void anyStretchOfAFiltersInputsIsAFairSampleOfASortedFile() throws IOException {
        JobRecords records = records("yes\n".repeat(2500) + "no\n".repeat(7500), "outputs=some");

        for (long from : List.of(0L, 3000L, 123_456L)) {
            assertThat(LongStream.range(from, from + 1000)
                            .filter(seq -> sent(records, seq).equals("yes"))
                            .count())
                    .isBetween(240L, 260L);
        }
    }

    @Test
    void eachTopicGetsItsShareOfItsOwnPayloadsInAllItsPartitions() throws IOException {
        Files.writeString(folder.resolve("refunds"), "refund-a\nrefund-b\n");
        JobRecords records =
                records("order", "topic=orders,refunds", "topic-payload=refunds=refunds", "topic-share=orders=3");

        Map<String, Long> counts = LongStream.range(0, 240)
                .mapToObj(seq -> records.message("", 6, seq))
                .collect(groupingBy(
                        record -> record.topic() + " " + records.partitionOf(record) + " "
                                + new String(record.value(), UTF_8),
                        counting()));

        assertThat(counts)
                .hasSize(9)
                .containsEntry("orders 0 order", 60L)
                .containsEntry("orders 2 order", 60L)
                .containsEntry("refunds 3 refund-a", 10L)
                .containsEntry("refunds 5 refund-b", 10L);
        assertThat(records.marker("", 4))
                .extracting(ProducerRecord::topic, ProducerRecord::partition)
                .containsExactly("refunds", 1);
    }

    @Test
    void tableIsFilledUnderItsKeysAndUpdatedAtItsShareOnTopOfTheRate() throws IOException {
        Files.writeString(folder.resolve("table"), "{\"id\":\"c-1\"}\n{\"id\":\"c-2\"}\n");
        JobRecords records = records(
                "order",
                "topic=orders,customers",
                "preload=customers=table",
                "topic-key=customers=id",
                "topic-share=orders=10");

        assertThat(records.preload().map(row -> row.topic() + " " + new String(row.key(), UTF_8)))
                .containsExactly("customers c-1", "customers c-2");
        assertThat(LongStream.range(0, 30)
                        .boxed()
                        .flatMap(seq -> records.after(seq).stream())
                        .map(row -> new String(row.key(), UTF_8)))
                .containsExactly("c-1", "c-2", "c-1");
        assertThatThrownBy(() -> records("order", "preload=customers=table"))
                .hasMessageContaining("line 1, has no key")
                .hasMessageContaining("--topic-key customers=FIELD");
    }

    @Test
    void numberOfAnInputIsFoundInsideAnErrorRecord() throws IOException {
        assertThat(records("x").numbers.mentionedIn("{\"error\":\"bad order-1234000000000007\"}"))
                .contains(new InputNumbers.Message(7));
    }

    @Test
    void numberFarAheadIsAnInputOnlyOnceTheForkHasComeNearIt() throws IOException {
        JobRecords records = records("x");
        String error = "bad order-1234003000000000";
        assertThat(records.numbers.mentionedIn(error)).isEmpty();

        assertThat(sent(records, 3_000_000_000L)).isEqualTo("x");

        assertThat(records.numbers.mentionedIn(error)).contains(new InputNumbers.Message(3_000_000_000L));
    }

    @Test
    void payloadThatDoesNotFitItsSchemaIsRefusedBeforeAnythingStarts() throws IOException {
        Path schema = Files.writeString(
                folder.resolve("o.avsc"),
                "{\"type\":\"record\",\"name\":\"O\",\"fields\":[{\"name\":\"id\",\"type\":\"long\"}]}");

        assertThatThrownBy(() -> records("{\"id\":${id}}\n{\"id\":\"x\"}", "payload-schema=" + schema))
                .hasMessageContainingAll("record 2 of --payload-file", "id must be of the type long");
    }
}
