package bench.core.ledger.observe;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.core.UsageError;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a record is matched by: {@code key}, {@code header:NAME}, or JSON fields, whose values are joined by spaces. */
public final class KeySpec {
    private static final ObjectReader JSON =
            new ObjectMapper().reader().with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    private static final String HEADER = "header:";

    private final String text;
    private final List<String> fields;

    public KeySpec(String flag, String text) {
        this.text = text;
        this.fields = text.equals("key") || text.startsWith(HEADER)
                ? List.of()
                : Stream.of(text.replaceFirst("^json:", "").split(",", -1))
                        .map(String::strip)
                        .toList();
        if (fields.contains("") || text.equals(HEADER)) {
            throw UsageError.must(flag, "be key, header:NAME or JSON fields such as firstName,lastName", text);
        }
    }

    public Optional<String> header() {
        return text.startsWith(HEADER) ? Optional.of(text.substring(HEADER.length())) : Optional.empty();
    }

    public boolean readsValue() {
        return !fields.isEmpty();
    }

    /** As it was typed. */
    @Override
    public String toString() {
        return text;
    }

    public boolean isRecordKey() {
        return text.equals("key");
    }

    /** The record's bytes, one to a character, so that binary keys stay apart. Nothing if it lacks what is asked for. */
    public Optional<String> of(
            byte @Nullable [] key, byte @Nullable [] value, Function<String, Optional<byte[]>> header) {
        Optional<byte[]> bytes = text.startsWith(HEADER)
                ? header.apply(text.substring(HEADER.length()))
                : fields.isEmpty()
                        ? Optional.ofNullable(key)
                        : Optional.ofNullable(value).flatMap(this::joinFields);
        return bytes.map(found -> new String(found, StandardCharsets.ISO_8859_1));
    }

    private Optional<byte[]> joinFields(byte[] value) {
        try {
            JsonNode root = JSON.readTree(value);
            StringJoiner joined = new StringJoiner(" ");
            for (String field : fields) {
                JsonNode node = root.has(field) ? root.get(field) : root.at("/" + field.replace('.', '/'));
                if (node.isMissingNode() || node.isNull()) {
                    return Optional.empty();
                }
                joined.add(node.isValueNode() ? node.asText() : node.toString());
            }
            return Optional.of(joined.toString().getBytes(UTF_8));
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }
}
