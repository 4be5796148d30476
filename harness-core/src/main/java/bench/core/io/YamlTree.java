package bench.core.io;

import bench.core.Text;
import bench.core.UsageError;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A user's YAML as plain JSON, for a file whose meaning is somebody else's. */
public final class YamlTree {
    /** With its aliases spelt out. */
    private static final int MAX_VALUES = 20_000;

    private static final int MAX_DEPTH = 50;

    private final Path file;
    private int values;

    private YamlTree(Path file) {
        this.file = file;
    }

    public static JsonNode read(Path file) {
        return new YamlTree(file).json(YamlFiles.compose(file), 0);
    }

    private JsonNode json(Node node, int depth) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (++values > MAX_VALUES || depth > MAX_DEPTH) {
            throw new UsageError(file + " must have at most " + Text.count(MAX_VALUES) + " values in " + MAX_DEPTH
                    + " levels, with its aliases spelt out");
        } else if (node instanceof SequenceNode list) {
            return nodes.arrayNode()
                    .addAll(list.getValue().stream()
                            .map(item -> json(item, depth + 1))
                            .toList());
        } else if (node instanceof MappingNode mapping) {
            ObjectNode object = nodes.objectNode();
            for (NodeTuple entry : mapping.getValue()) {
                String key = json(entry.getKeyNode(), depth + 1).asText();
                if (object.replace(key, json(entry.getValueNode(), depth + 1)) != null) {
                    throw new UsageError(file + ", line "
                            + (entry.getKeyNode().getStartMark().getLine() + 1) + ": " + key + " is given twice");
                }
            }
            return object;
        }
        String text = ((ScalarNode) node).getValue();
        if (node.getTag().equals(Tag.BOOL)) {
            return nodes.booleanNode(text.matches("(?i)true|yes|on"));
        } else if (node.getTag().equals(Tag.INT) && text.matches("-?(0|[1-9]\\d{0,17}|0[0-7]{1,17})")) {
            // File modes are written in octal.
            return nodes.numberNode(Long.decode(text));
        }
        return node.getTag().equals(Tag.NULL) ? nodes.nullNode() : nodes.textNode(text);
    }
}
