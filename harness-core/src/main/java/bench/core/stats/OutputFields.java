package bench.core.stats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one output holds, for comparing builds. Of each value only a hash is kept, so that none can be saved or shown.
 *
 * @param content by the path of a JSON field, or for any other value, by the place of each of its words
 * @param envelope its topic, key and headers
 */
public record OutputFields(Map<String, Integer> content, Map<String, Integer> envelope, boolean deadLetter) {
    private static final ObjectReader JSON = new ObjectMapper()
            .reader()
            .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    private static final Pattern WORD = Pattern.compile("[\\w\\x80-\\xff]+");
    private static final int MAX_FIELDS = 500;

    /** Takes the number of its input, which differs between forks and so is left out of every value. */
    public static OutputFields of(
            byte @Nullable [] value, Map<String, String> envelope, String id, boolean deadLetter) {
        Map<String, String> content = new LinkedHashMap<>();
        if (value != null) {
            json(value)
                    .ifPresentOrElse(
                            root -> flatten("", root, content),
                            () -> WORD.matcher(new String(value, ISO_8859_1))
                                    .results()
                                    .limit(MAX_FIELDS)
                                    .forEach(word -> content.put("value[" + content.size() + "]", word.group())));
        }
        return new OutputFields(hashed(content, id), hashed(envelope, id), deadLetter);
    }

    private static Optional<JsonNode> json(byte[] value) {
        try {
            return Optional.of(JSON.readTree(value)).filter(JsonNode::isContainerNode);
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    private static void flatten(String path, JsonNode node, Map<String, String> into) {
        if (node.isObject()) {
            node.forEachEntry((name, inner) -> flatten(path.isEmpty() ? name : path + "." + name, inner, into));
        } else if (node.isArray()) {
            IntStream.range(0, node.size()).forEach(index -> flatten(path + "[" + index + "]", node.get(index), into));
        } else if (!node.isNull() && into.size() < MAX_FIELDS) {
            // One library writes 2.0 where another writes 2.
            into.put(
                    path,
                    node.isNumber() && Math.abs(node.decimalValue().scale()) < 100
                            ? node.decimalValue().stripTrailingZeros().toPlainString()
                            : node.asText());
        }
    }

    private static Map<String, Integer> hashed(Map<String, String> fields, String id) {
        Map<String, Integer> hashes = new LinkedHashMap<>();
        fields.forEach((name, value) ->
                hashes.put(name.replace(id, "ID"), value.replace(id, "ID").hashCode()));
        return hashes;
    }

    /** With its names changed, which may be shown. */
    public OutputFields named(UnaryOperator<String> safe) {
        UnaryOperator<Map<String, Integer>> rename = fields -> fields.entrySet().stream()
                .collect(Collectors.toMap(
                        field -> safe.apply(field.getKey()), Map.Entry::getValue, (first, other) -> first));
        return new OutputFields(rename.apply(content), rename.apply(envelope), deadLetter);
    }

    Map<String, Integer> all() {
        Map<String, Integer> all = new LinkedHashMap<>(content);
        all.putAll(envelope);
        return all;
    }
}
