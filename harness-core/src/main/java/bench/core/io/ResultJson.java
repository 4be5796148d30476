package bench.core.io;

import static java.util.stream.Collectors.joining;

import bench.core.result.CapacityResult;
import bench.core.result.Latencies;
import bench.core.result.LatencyResult;
import bench.core.result.ObservedResult;
import bench.core.result.Result;
import bench.core.result.ThroughputResult;
import bench.core.result.VersusResult;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The JSON form of a result. */
public final class ResultJson {
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .defaultPropertyInclusion(JsonInclude.Value.construct(Include.NON_NULL, Include.NON_NULL))
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    /** The components of a result whose own fields stand at the top of the JSON. */
    static final List<String> PARTS = List.of("origin", "totals", "latencies", "details");

    private static final String ORDER = """
        formatVersion kind id framework fork startedAt point scenario environment verdict objectives counts outputs \
        answers matching faults stalls stages catchUpSeconds rate throughput capacity background warmup headlineSpan spans breakdown clock remoteClocks \
        blockSpan blocks partitions groups workers cores jvms intervals timeline""";

    /** Left out while they are empty. */
    private static final JsonNode OPTIONAL = MAPPER.valueToTree(Map.of(
            "point",
            Map.of(),
            "cores",
            Map.of(),
            "objectives",
            List.of(),
            "remoteClocks",
            List.of(),
            "groups",
            List.of(),
            "faults",
            List.of(),
            "stages",
            List.of(),
            "stalls",
            List.of(),
            "workers",
            List.of()));

    /** A missing number must not pass for zero. */
    private static final ObjectReader STRICT = MAPPER.reader().with(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);

    private ResultJson() {}

    /** One line for each field and for each element of a list: small enough to keep in git, and still readable. */
    public static String write(Result result) {
        ObjectNode flat = MAPPER.valueToTree(result);
        flat.put("formatVersion", Result.FORMAT_VERSION)
                .put("kind", result.kind())
                .putIfAbsent("latencies", MAPPER.valueToTree(Latencies.NONE));
        PARTS.forEach(part -> flat.path(part).forEachEntry(flat::set));
        return Stream.of(ORDER.split(" ", -1))
                .filter(key -> flat.has(key) && !flat.get(key).equals(OPTIONAL.get(key)))
                .map(key -> "\"" + key + "\": " + spread(flat.get(key)))
                .collect(joining(",\n  ", "{\n  ", "\n}\n"));
    }

    public static String write(VersusResult versus) {
        return MAPPER.valueToTree(versus)
                .propertyStream()
                .map(field -> "\"" + field.getKey() + "\": " + spread(field.getValue()))
                .collect(joining(",\n  ", "{\n  ", "\n}\n"));
    }

    static Result read(JsonNode root) throws JsonProcessingException {
        ObjectNode flat = OPTIONAL.deepCopy();
        root.propertyStream()
                .filter(field -> !field.getValue().isNull())
                .forEach(field -> flat.set(field.getKey(), field.getValue()));
        ObjectNode nested = MAPPER.createObjectNode().setAll(flat);
        PARTS.forEach(part -> nested.set(part, flat));
        Class<? extends Result> type = switch (flat.path("kind").asText()) {
            case Result.CAPACITY -> CapacityResult.class;
            case Result.THROUGHPUT -> ThroughputResult.class;
            default -> flat.has("matching") ? ObservedResult.class : LatencyResult.class;
        };
        return STRICT.treeToValue(nested, type);
    }

    private static String spread(JsonNode value) {
        if (value.isEmpty()) {
            return value.toString();
        } else if (value.isArray()) {
            return value.valueStream().map(JsonNode::toString).collect(joining(",\n    ", "[\n    ", "\n  ]"));
        }
        return value.propertyStream()
                .map(field -> TextNode.valueOf(field.getKey()) + ": " + field.getValue())
                .collect(joining(",\n    ", "{\n    ", "\n  }"));
    }
}
