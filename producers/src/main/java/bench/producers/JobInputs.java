package bench.producers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import bench.api.internal.Payloads;
import bench.core.UsageError;
import bench.core.ledger.observe.KeySpec;
import bench.core.spec.JobSpec;
import bench.core.spec.PayloadSpec;
import bench.core.spec.RunSpec;
import bench.core.spec.TopicPayload;
import bench.producers.schema.SchemaFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** The inputs that the user's job is sent in turn in one topic, each with what its output is matched by. */
final class JobInputs {
    /**
     * One input, before it has its number.
     *
     * @param usersKey whether the key is the user's own, and so chooses the partition
     */
    record Input(Template value, Template key, boolean usersKey, List<Header> headers, Template match) {
        boolean isTombstone() {
            return value.equals(TOMBSTONE);
        }
    }

    private static final Template TOMBSTONE = Template.literal(new byte[0]);

    private static final Template NUMBER = Template.of(Template.ID);

    /** These stand for the placeholders while fields are read from a document. */
    static final long SOME_ID = 8_642_097_531_864_209L;

    static final long SOME_NOW = 7_531_864_209_753L;

    final List<Input> inputs = new ArrayList<>();

    /** The header that carries each input's number, if the outputs are matched by one. */
    final Optional<String> idHeader;

    private final KeySpec inputKey;
    final int share;
    final Optional<SchemaFile> schema;

    private final boolean matchesByContent;
    private final String source;

    private final Optional<KeySpec> keyField;

    private JobInputs(RunSpec spec, TopicPayload topic, String source, JobFiles files) {
        JobSpec job = spec.job().orElseThrow();

        this.source = source;
        this.inputKey = new KeySpec("--input-key", job.inputKey());
        var unused = new KeySpec("--output-key", job.outputKey());
        this.share = topic.share();
        this.schema = topic.schema().map(files::schema);
        this.keyField = topic.keyField().map(field -> new KeySpec("--key-field", "json:" + field));
        this.idHeader = inputKey.header();
        this.matchesByContent = idHeader.isEmpty() && spec.workload().hasOutputs();
    }

    /** Of the records of a payload file, or if there is none, of generated persons. */
    static JobInputs of(RunSpec spec, TopicPayload topic, PayloadFile file, JobFiles files) {
        if (file.records().isEmpty()) {
            JobInputs made = new JobInputs(spec, topic, "the generated messages", files);
            persons(spec.payload()).forEach(person -> made.add(Template.of(person), null, List.of()));
            return made;
        }
        JobInputs made = new JobInputs(spec, topic, file.subject(), files);
        for (FileRecord record : file.records()) {
            // A tombstone has no field to take a key from.
            if (record.value() != null || !made.readsFields()) {
                Template value = record.value() == null
                        ? TOMBSTONE
                        : Template.of(record.value().getBytes(UTF_8));
                made.add(value, record.key() == null ? null : record.key().getBytes(UTF_8), record.headers());
            }
        }
        return made;
    }

    static JobInputs replaying(
            RunSpec spec, TopicPayload topic, List<ConsumerRecord<byte[], byte[]>> records, JobFiles files) {
        JobInputs made = new JobInputs(spec, topic, "--payload-topic", files);
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Header[] headers = record.headers().toArray();
            made.add(Template.literal(record.value()), record.key(), List.of(headers));
        }
        return made;
    }

    private boolean readsFields() {
        return keyField.isPresent() || (matchesByContent && !inputKey.isRecordKey());
    }

    /** The persons that frameworks get, with the job's placeholders in place of their first three fields. */
    private static List<byte[]> persons(PayloadSpec spec) {
        int size = spec.bytes().orElseThrow();
        String head = "{\"sent\":${now}000,\"seq\":${id}";
        int ownHeadBytes = "{\"run\":\"00000000\",\"sent\":0000000000000000,\"seq\":0".length();
        Payloads persons =
                new Payloads("00000000", size + ownHeadBytes - Template.of(head).length(), List.of(), 0, spec.seed());
        return Stream.generate(() -> new String(persons.value(0), ISO_8859_1).substring(ownHeadBytes))
                .limit(Math.max(1, Math.min(1000, (16 << 20) / size)))
                .map(rest -> (head + rest).getBytes(ISO_8859_1))
                .toList();
    }

    /** A record keeps its key, unless the outputs are matched by a key or by fields. */
    private void add(Template value, byte @Nullable [] ownKey, List<Header> ownHeaders) {
        Optional<Template> usersKey = keyField.map(field -> fields("--key-field", field, value))
                .or(() -> Optional.ofNullable(matchesByContent ? null : ownKey).map(Template::literal));
        List<Header> headers = ownHeaders.stream()
                .filter(header -> !idHeader.equals(Optional.of(header.key())))
                .toList();
        Template key = usersKey.orElse(NUMBER);
        Template match =
                !matchesByContent ? NUMBER : inputKey.isRecordKey() ? key : fields("--input-key", inputKey, value);
        if (!match.hasId()) {
            throw new UsageError(
                    (inputKey.isRecordKey() ? "--key-field" : "--input-key") + " would repeat, since record "
                            + (inputs.size() + 1) + " of " + source
                            + " has no ${id} in that field, and an output could not be told from an earlier one. Write ${id} into the field in a --payload-file, or match by something else with --input-key and --output-key, such as header:NAME");
        }
        if (!value.equals(TOMBSTONE)) {
            schema.ifPresent(own ->
                    own.check(value.filled(SOME_ID, SOME_NOW), "record " + (inputs.size() + 1) + " of " + source));
        }
        inputs.add(new Input(value, key, usersKey.isPresent(), headers, match));
    }

    private Template fields(String flag, KeySpec fields, Template value) {
        byte[] document = value.filled(SOME_ID, SOME_NOW);
        String where = "record " + (inputs.size() + 1) + " of " + source;
        String found = fields.of(null, document, name -> Optional.empty())
                .orElseThrow(() -> UsageError.must(flag, "be a JSON field that every payload has", "none in " + where));
        if (value.hasNow() && found.contains(Long.toString(SOME_NOW))) {
            throw UsageError.must(flag, "be a field without ${now}", "one with it in " + where);
        }
        return value.hasId()
                ? Template.of(found.replace(Long.toString(SOME_ID), Template.ID))
                : Template.literal(found.getBytes(ISO_8859_1));
    }

    int meanBytes() {
        return (int) inputs.stream()
                .mapToInt(input -> input.value().length() + input.key().length())
                .average()
                .orElseThrow();
    }
}
