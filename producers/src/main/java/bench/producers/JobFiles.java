package bench.producers;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import bench.producers.schema.SchemaFile;
import bench.producers.schema.SchemaText;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** The payload files and schemas of a job. It keeps what it has read, for workers on machines that do not have the files. */
public final class JobFiles {
    /** By the names that the settings give them. */
    public record Packed(Map<String, List<Row>> payloads, Map<String, SchemaText> schemas) {
        public long bytes() {
            return payloads.values().stream()
                    .flatMap(List::stream)
                    .mapToLong(row -> requireNonNullElse(row.value(), "").length())
                    .sum();
        }
    }

    /** One record of a file. */
    public record Row(
            int line, @Nullable String key, @Nullable String value, List<Field> headers) {}

    /** One header of a record. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Field(String key, byte @Nullable [] value) {}

    private final JobPayloads.Reader reader;
    private final Map<String, PayloadFile> payloads = new HashMap<>();
    private final Map<String, SchemaText> schemas = new HashMap<>();

    JobFiles(JobPayloads.Reader reader) {
        this.reader = reader;
    }

    JobFiles(Packed packed) {
        this((flag, file) -> PayloadFile.of(
                flag + " " + file,
                requireNonNull(packed.payloads().get(file.toString())).stream()
                        .map(JobFiles::unpack)
                        .toList()));
        schemas.putAll(packed.schemas());
    }

    PayloadFile payloads(String flag, Path file) {
        PayloadFile read = reader.read(flag, file);
        payloads.put(file.toString(), read);
        return read;
    }

    SchemaFile schema(String typed) {
        SchemaFile read = new SchemaFile("The schema", typed, Optional.ofNullable(schemas.get(typed)));
        schemas.put(typed, read.schema());
        return read;
    }

    Packed packed() {
        Map<String, List<Row>> rows = new HashMap<>();
        payloads.forEach((name, file) ->
                rows.put(name, file.records().stream().map(JobFiles::pack).toList()));
        return new Packed(rows, Map.copyOf(schemas));
    }

    private static Row pack(FileRecord record) {
        return new Row(
                record.line(),
                record.key(),
                record.value(),
                record.headers().stream()
                        .map(header -> new Field(header.key(), header.value()))
                        .toList());
    }

    private static FileRecord unpack(Row row) {
        return new FileRecord(
                row.line(),
                row.key(),
                row.value(),
                row.headers().stream()
                        .<Header>map(field -> new RecordHeader(field.key(), field.value()))
                        .toList());
    }
}
