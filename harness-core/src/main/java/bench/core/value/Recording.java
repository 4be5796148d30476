package bench.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.core.Text;
import bench.core.TextFiles;
import bench.core.UsageError;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a topic's traffic. Its file has a line of JSON for the header and one for each record; docs/traffic.md describes it.
 *
 * @param micros its length, with any quiet time at its ends
 * @param rows in the order of their times
 */
public record Recording(Path file, int partitions, long micros, boolean payloads, List<Row> rows) {
    public static final int MAX_ROWS = 2_000_000;
    public static final long MAX_BYTES = 100L << 20;

    private static final int FORMAT_VERSION = 1;
    private static final String KIND = "recording";
    private static final long MAX_MICROS = TimeUnit.HOURS.toMicros(24);
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .build();

    /** A scenario is copied many times, and each copy asks for its values anew. */
    private static final Map<List<?>, Recording> READ = new ConcurrentHashMap<>();

    /**
     * One record.
     *
     * @param micros from the start
     * @param size of its value; -1 for a tombstone
     */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Row(
            long micros,
            int partition,
            byte @Nullable [] key,
            int size,
            byte @Nullable [] value,
            @Nullable List<Header> headers) {
        /** About, in the file. */
        public long bytes() {
            return 40
                    + Stream.concat(
                                    Stream.of(key, value),
                                    Stream.ofNullable(headers)
                                            .flatMap(List::stream)
                                            .flatMap(header ->
                                                    Stream.of(header.name().getBytes(UTF_8), header.value())))
                            .filter(Objects::nonNull)
                            .mapToLong(part -> 8 + part.length * 4L / 3)
                            .sum();
        }
    }

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    @SuppressWarnings("ArrayRecordComponent")
    public record Header(String name, byte @Nullable [] value) {}

    public static Recording read(Path file) {
        return READ.computeIfAbsent(
                List.of(file, file.toFile().length(), file.toFile().lastModified()), key -> parse(file));
    }

    private static Recording parse(Path file) {
        String subject = "--replay " + file;
        Iterator<String> lines = TextFiles.read(file, subject, false)
                .lines()
                .filter(line -> !line.isBlank())
                .iterator();
        List<Row> rows = new ArrayList<>();
        JsonNode header = JSON.missingNode();
        try {
            header = JSON.readTree(lines.hasNext() ? lines.next() : "");
            if (header.path("formatVersion").asInt() > FORMAT_VERSION) {
                throw new UsageError(subject + " is from a newer version of bench");
            }
            while (header.path("kind").asText().equals(KIND) && lines.hasNext() && rows.size() <= MAX_ROWS) {
                rows.add(Optional.ofNullable(JSON.readValue(lines.next(), Row.class))
                        .orElseThrow(IOException::new));
            }
        } catch (IOException e) {
            if (!header.isMissingNode()) {
                throw new UsageError(subject + " is damaged at its record " + (rows.size() + 1));
            }
        }
        if (!header.path("kind").asText().equals(KIND)) {
            throw new UsageError(
                    subject + " is no file of bench record. For documents or the dump of a topic, give --payload-file");
        } else if (rows.size() != header.path("records").asLong() || rows.isEmpty()) {
            throw new UsageError(subject + " is damaged: it has " + Text.count(rows.size()) + " of its "
                    + Text.count(header.path("records").asLong()) + " records");
        }
        return new Recording(
                        file,
                        header.path("partitions").asInt(),
                        header.path("micros").asLong(),
                        header.path("payloads").asBoolean(),
                        rows)
                .checked(subject);
    }

    private Recording checked(String subject) {
        long before = 0;
        for (int index = 0; index < rows.size(); index++) {
            Row row = rows.get(index);
            if (row.micros() < before
                    || row.micros() >= Math.min(micros, MAX_MICROS)
                    || row.partition() < 0
                    || row.partition() >= partitions
                    || row.size() > 64 << 20) {
                throw new UsageError(subject + " is damaged: the time, partition or size of its record " + (index + 1)
                        + " is out of order or of range");
            }
            before = row.micros();
        }
        return this;
    }

    public void write(Writer out) throws IOException {
        out.write(JSON.createObjectNode()
                        .put("formatVersion", FORMAT_VERSION)
                        .put("kind", KIND)
                        .put("partitions", partitions)
                        .put("micros", micros)
                        .put("payloads", payloads)
                        .put("records", rows.size())
                + "\n");
        for (Row row : rows) {
            out.write(JSON.writeValueAsString(row) + "\n");
        }
    }

    public double perSecond() {
        return rows.size() * 1e6 / micros;
    }

    public int meanBytes() {
        return (int)
                rows.stream().mapToInt(row -> Math.max(0, row.size())).average().orElse(0);
    }

    /** As the option is saved. */
    @Override
    public String toString() {
        return file.toString();
    }
}
