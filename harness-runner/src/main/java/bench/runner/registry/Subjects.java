package bench.runner.registry;

import bench.core.io.ResultJson;
import bench.producers.schema.SchemaText;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What the registry that bench serves holds. Any schema is compatible with any other. */
final class Subjects {
    private static final int MAX_VERSIONS = 10_000;

    /** The same schema has the same id under every subject. */
    record Version(String subject, int version, int id) {}

    private final List<ObjectNode> schemas = new ArrayList<>();
    private final List<Version> versions = new ArrayList<>();

    /** Takes the body of a request to register. */
    Version register(String subject, JsonNode request) {
        ObjectNode schema = ResultJson.MAPPER
                .createObjectNode()
                .put("schema", request.path("schema").asText())
                .put("schemaType", request.path("schemaType").asText(SchemaText.AVRO));
        if (!request.path("references").isEmpty()) {
            schema.set("references", request.get("references"));
        }
        if (!request.path("schema").isTextual() || versions.size() >= MAX_VERSIONS) {
            throw new IllegalArgumentException("there must be a schema, and there is room for " + MAX_VERSIONS);
        } else if (!schemas.contains(schema)) {
            schemas.add(schema);
        }
        int id = schemas.indexOf(schema) + 1;
        List<Version> earlier = of(subject);
        return earlier.stream().filter(own -> own.id() == id).findFirst().orElseGet(() -> {
            Version added = new Version(subject, earlier.size() + 1, id);
            versions.add(added);
            return added;
        });
    }

    List<Version> all() {
        return versions;
    }

    List<Version> of(String subject) {
        return versions.stream().filter(own -> own.subject().equals(subject)).toList();
    }

    /** Takes a number, or {@code latest}. */
    Optional<Version> find(String subject, String version) {
        return of(subject).stream()
                .filter(own -> version.matches("latest|-1") || version.equals(Integer.toString(own.version())))
                .reduce((earlier, later) -> later);
    }

    /** A copy. */
    Optional<ObjectNode> schema(int id) {
        return id < 1 || id > schemas.size()
                ? Optional.empty()
                : Optional.of(schemas.get(id - 1).deepCopy());
    }

    /** With all that it refers to. A reference is to an earlier schema, so that no circle is followed. */
    SchemaText text(int id) {
        JsonNode schema = schemas.get(id - 1);
        Map<String, SchemaText> references = new TreeMap<>();
        schema.path("references")
                .forEach(reference -> find(
                                reference.path("subject").asText(),
                                reference.path("version").asText())
                        .filter(found -> found.id() < id)
                        .ifPresent(
                                found -> references.put(reference.path("name").asText(), text(found.id()))));
        return new SchemaText(
                schema.path("schemaType").asText(), schema.path("schema").asText(), references);
    }
}
