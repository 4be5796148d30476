package bench.runner.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.api.internal.Causes;
import bench.core.io.ResultJson;
import bench.core.result.Finding;
import bench.producers.schema.SchemaIds;
import bench.producers.schema.SchemaText;
import bench.runner.process.RunFailure;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Registers and reads schemas. In the user's registry it changes no subject of theirs, and closing removes its own. */
public final class RegistryClient implements SchemaIds, AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(10);
    private static final int MAX_DEPTH = 20;

    private final URI url;
    private final Optional<String> ownPrefix;
    private final boolean mayRegister;
    private final Consumer<String> warn;
    private final Deque<String> made = new ArrayDeque<>();

    /**
     * Connects to nothing yet.
     *
     * @param ownPrefix how its own subjects begin in the user's registry; nothing for the one that bench serves
     * @param mayRegister false if records would outlast the subject that they need
     */
    public RegistryClient(URI url, Optional<String> ownPrefix, boolean mayRegister, Consumer<String> warn) {
        this.mayRegister = mayRegister;
        this.url = url;
        this.ownPrefix = ownPrefix;
        this.warn = warn;
    }

    @Override
    public int idOf(String topic, SchemaText schema) {
        return find(topic + "-value", schema).path("id").asInt();
    }

    /** The answer has its subject, version and id. An equal schema has the same id under any subject. */
    private JsonNode find(String subject, SchemaText schema) {
        ObjectNode request = ResultJson.MAPPER
                .createObjectNode()
                .put("schema", schema.text())
                .put("schemaType", schema.type());
        schema.references().forEach((name, imported) -> {
            JsonNode found = find(name, imported);
            request.withArrayProperty("references")
                    .addObject()
                    .put("name", name)
                    .put("subject", found.path("subject").asText())
                    .put("version", found.path("version").asInt());
        });
        return call("POST", path(subject), request).orElseGet(() -> {
            if (!mayRegister) {
                throw failure(
                        "its subject " + subject
                                + " does not have this schema. The records stay in your topic, so register it there, or give the one that it has");
            }
            String own =
                    ownPrefix.map(prefix -> prefix + "-" + (made.size() + 1)).orElse(subject);
            made.push(own);
            return call("POST", path(own) + "/versions", request)
                    .flatMap(registered -> call("POST", path(own), request))
                    .orElseThrow(() -> failure("it answered 404; is that the URL of a Schema Registry?"));
        });
    }

    @Override
    public Optional<SchemaText> byId(int id) {
        return call("GET", "/schemas/ids/" + id, null).map(answer -> text(answer, 0));
    }

    private SchemaText text(JsonNode answer, int depth) {
        Map<String, SchemaText> references = new TreeMap<>();
        for (JsonNode reference : depth < MAX_DEPTH ? answer.path("references") : List.<JsonNode>of()) {
            call(
                            "GET",
                            path(reference.path("subject").asText()) + "/versions/"
                                    + reference.path("version").asInt(),
                            null)
                    .ifPresent(found -> references.put(reference.path("name").asText(), text(found, depth + 1)));
        }
        return new SchemaText(
                answer.path("schemaType").asText(SchemaText.AVRO),
                answer.path("schema").asText(),
                references);
    }

    private static String path(String subject) {
        return "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20");
    }

    /** Nothing for a 404. */
    private Optional<JsonNode> call(String method, String path, @Nullable JsonNode body) {
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create(address() + path).toURL().openConnection();
            connection.setConnectTimeout((int) DEADLINE.toMillis());
            connection.setReadTimeout((int) DEADLINE.toMillis());
            connection.setInstanceFollowRedirects(false);
            connection.setRequestMethod(method);
            connection.setRequestProperty("Accept", "application/vnd.schemaregistry.v1+json, application/json");
            connection.setRequestProperty("Content-Type", "application/vnd.schemaregistry.v1+json");
            if (url.getUserInfo() != null) {
                connection.setRequestProperty(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString(url.getUserInfo().getBytes(UTF_8)));
            }
            if (body != null) {
                connection.setDoOutput(true);
                ResultJson.MAPPER.writeValue(connection.getOutputStream(), body);
            }
            int status = connection.getResponseCode();
            if (status != 200 && status != 404) {
                throw failure("it answered " + status
                        + (status == 401 || status == 403
                                ? "; put a login that may read and register into its URL"
                                : " to " + method + " " + path));
            }
            return status == 404
                    ? Optional.empty()
                    : Optional.of(ResultJson.MAPPER.readTree(connection.getInputStream()));
        } catch (IOException e) {
            throw failure(Causes.describe(e));
        }
    }

    /** Without its login. */
    private String address() {
        return url.toString().replaceFirst("//[^/]*@", "//");
    }

    private RunFailure failure(String why) {
        return new RunFailure(Finding.Kind.FAILED, "Cannot use the Schema Registry at " + address() + ": " + why);
    }

    /** The latest first, since it may refer to the others. */
    @Override
    public void close() {
        for (String subject : made) {
            try {
                call("DELETE", path(subject), null);
                call("DELETE", path(subject) + "?permanent=true", null);
            } catch (RunFailure e) {
                warn.accept("Could not remove the subject " + subject + ". " + e.getMessage());
            }
        }
    }
}
