package bench.producers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import bench.core.UsageError;
import bench.core.ledger.observe.KeySpec;
import bench.core.spec.TopicPayload;
import bench.producers.schema.SchemaFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** The records of a topic that a job reads as a table. Each has a key, and no output is owed for any. */
public final class TableRows {
    private static final long FIRST_ID = 1_000_000_000_000_000L;

    @SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
    private record Row(byte[] key, @Nullable Template value, List<Header> headers) {}

    public final String topic;
    final int share;
    final Optional<SchemaFile> schema;
    private final List<Row> rows = new ArrayList<>();

    TableRows(TopicPayload table, PayloadFile file, JobFiles files) {
        this.topic = table.topic().orElseThrow();
        this.share = table.share();
        this.schema = table.schema().map(files::schema);
        Optional<KeySpec> field = table.keyField().map(name -> new KeySpec("--topic-key", "json:" + name));
        for (FileRecord record : file.records()) {
            String where = file.subject() + ", line " + record.line() + ",";
            Template value =
                    record.value() == null ? null : Template.of(record.value().getBytes(UTF_8));
            byte[] document = value == null ? null : value.filled(FIRST_ID + rows.size(), JobInputs.SOME_NOW);
            byte[] key = field.flatMap(own -> own.of(null, document, name -> Optional.empty()))
                    .map(found -> found.getBytes(ISO_8859_1))
                    .or(() -> Optional.ofNullable(record.key())
                            .filter(own -> field.isEmpty() || document == null)
                            .map(own -> own.getBytes(UTF_8)))
                    .orElseThrow(() -> new UsageError(where
                            + (field.isPresent()
                                    ? " lacks the field of --topic-key"
                                    : " has no key, which a table needs. Give --topic-key " + topic
                                            + "=FIELD, or a dump with keys")));
            if (document != null) {
                schema.ifPresent(own -> own.check(document, where));
            }
            rows.add(new Row(key, value, record.headers()));
        }
    }

    public int size() {
        return rows.size();
    }

    /** After the last row the first comes again. Its key chooses the partition, as Kafka's Java producer does. */
    ProducerRecord<byte[], byte[]> record(long index, long nowMicros, UnaryOperator<byte[]> encoder) {
        int place = (int) (index % rows.size());
        Row row = rows.get(place);
        byte[] value =
                row.value() == null ? null : encoder.apply(row.value().filled(FIRST_ID + place, nowMicros / 1000));
        return new ProducerRecord<>(topic, null, row.key(), value, row.headers());
    }
}
