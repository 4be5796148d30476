package bench.core.io;

import static java.util.stream.Collectors.joining;

import bench.core.Text;
import bench.core.TextFiles;
import bench.core.UsageError;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Parses users' YAML into nodes, so that values stay the text that was typed. */
final class YamlFiles {
    /** Ten for each of the most points that a sweep may have. */
    private static final int MAX_ALIASES = 10_000;
    /** A no-break space after a key, as text from a web page has. YAML would take the whole line for a value. */
    private static final Pattern PASTED_SPACE = Pattern.compile("(?m)^([ -]*+[\\w./-]++:)\\u00a0");

    private YamlFiles() {}

    static Node compose(Path file) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        options.setMaxAliasesForCollections(MAX_ALIASES);
        String text = PASTED_SPACE
                .matcher(TextFiles.read(file, file.toString(), true))
                .replaceAll("$1 ");
        try {
            return Optional.ofNullable(new Yaml(options).compose(new StringReader(text)))
                    .orElseThrow(() -> new UsageError(file + " is empty"));
        } catch (MarkedYAMLException e) {
            // The full message quotes the line, which may hold a secret.
            throw new UsageError(file + ", line " + (e.getProblemMark().getLine() + 1) + ": broken YAML: "
                    + e.getProblem()
                            .replaceFirst(
                                    "(?s)(undefined (alias|tag)|not allowed).*",
                                    "$1; put a value that begins with * or ! in quotes"));
        } catch (YAMLException e) {
            throw new UsageError(file
                    + (String.valueOf(e.getMessage()).contains("exceed")
                            ? " is past a limit of scenario files, which are 3 million characters, 50 levels and "
                                    + Text.count(MAX_ALIASES) + " aliases: "
                            : " is not YAML: ")
                    + e.getMessage());
        }
    }

    /** Of a file that is nothing but keys with plain values. */
    static Map<String, String> plainValues(Path file, Node root) {
        Map<String, String> values = new LinkedHashMap<>();
        if (!(root instanceof MappingNode mapping)) {
            throw new UsageError(file + " must be lines of 'name: value', with a space after the colon");
        }
        for (NodeTuple entry : mapping.getValue()) {
            String where = file + ", line " + (entry.getKeyNode().getStartMark().getLine() + 1) + ": ";
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw new UsageError(where + "a key must be a plain name");
            } else if (key.getValue().strip().equals(OmbWorkload.SIZES)
                    && entry.getValueNode() instanceof MappingNode sizes) {
                values.put(
                        OmbWorkload.SIZES,
                        plainValues(file, sizes).entrySet().stream()
                                .map(size -> size.getKey() + ":" + size.getValue())
                                .collect(joining(",")));
            } else if (!(entry.getValueNode() instanceof ScalarNode value)) {
                throw new UsageError(where + "bench cannot honour the key "
                        + key.getValue().replaceFirst("(?s)=.*", "") + ", which holds a list or a mapping");
            } else if (values.put(key.getValue().strip(), value.getValue().strip()) != null) {
                throw new UsageError(where + key.getValue() + " is given twice");
            }
        }
        return values;
    }
}
