package bench.core.format;

import static java.util.stream.Collectors.joining;

import bench.core.result.Result;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Map;
import java.util.StringJoiner;

/** The JSON form of a result. */
public final class ResultJson {
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .defaultPropertyInclusion(JsonInclude.Value.construct(Include.NON_NULL, Include.NON_NULL))
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private ResultJson() {}

    /** One line for each field and for each element of a list: small enough to keep in git, and still readable. */
    public static String write(Result result) {
        StringJoiner fields = new StringJoiner(",\n  ", "{\n  ", "\n}\n");
        for (Map.Entry<String, JsonNode> field : MAPPER.valueToTree(result).properties()) {
            fields.add("\"" + field.getKey() + "\": " + spread(field.getValue()));
        }
        return fields.toString();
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
