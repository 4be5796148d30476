package bench.runner.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.core.UsageError;
import bench.core.io.ResultJson;
import bench.producers.schema.SchemaText;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Answers, on loopback, those calls of the Schema Registry's REST API that serializers make. */
public final class LocalRegistry implements AutoCloseable {
    private static final int MAX_BODY_BYTES = 4 << 20;
    private static final ObjectMapper JSON = ResultJson.MAPPER;

    /** An answer other than 200. The first three digits of its code are the status. */
    private static final class Refusal extends Exception {
        private static final long serialVersionUID = 1;
        final int code;

        Refusal(int code, String message) {
            super(message);
            this.code = code;
        }
    }

    private final HttpServer server;
    private final Subjects subjects = new Subjects();
    private volatile Optional<String> lacking = Optional.empty();

    public LocalRegistry(Optional<Integer> port) {
        try {
            server = HttpServer.create(
                    new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port.orElse(0)), 0);
        } catch (IOException e) {
            throw UsageError.must(
                    "--schema-registry-port", "be free on 127.0.0.1", port.orElse(0) + " (" + e.getMessage() + ")");
        }
        server.createContext("/", this::serve);
        server.start();
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    /** The last subject that was asked for and is not there. */
    public Optional<String> lacking() {
        return lacking;
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            int status = 200;
            Object answer;
            try {
                answer = answer(exchange);
            } catch (Refusal | IllegalArgumentException | JsonProcessingException e) {
                int code = e instanceof Refusal refusal ? refusal.code : 42_201;
                status = code / 100;
                answer = Map.of("error_code", code, "message", String.valueOf(e.getMessage()));
            }
            byte[] body = JSON.writeValueAsBytes(answer);
            exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Object answer(HttpExchange exchange) throws IOException, Refusal {
        URI uri = exchange.getRequestURI();
        List<String> path = Stream.of(uri.getRawPath().split("/", -1))
                .filter(part -> !part.isEmpty())
                .map(part -> URLDecoder.decode(part.replace("+", "%2B"), UTF_8))
                .toList();
        JsonNode body = JSON.readTree(exchange.getRequestBody().readNBytes(MAX_BODY_BYTES));
        boolean serialized = String.valueOf(uri.getQuery()).contains("format=serialized");
        boolean reads = exchange.getRequestMethod().equals("GET");
        return switch (path.isEmpty() ? "" : path.get(0)) {
            case "subjects" ->
                path.size() == 1
                        ? subjects.all().stream()
                                .map(Subjects.Version::subject)
                                .distinct()
                                .toList()
                        // A look-up registers too, as the job's deployment would have done beforehand.
                        : reads
                                ? versions(path, serialized)
                                : describe(subjects.register(path.get(1), body), serialized);
            case "schemas" -> schemas(path, serialized);
            case "config" -> reads ? compatibility(path, uri) : body;
            case "compatibility" -> Map.of("is_compatible", true);
            case "associations" -> List.of();
            case "" -> Map.of();
            default ->
                throw new Refusal(40_400, "bench answers only the calls of serializers; give it --schema-registry");
        };
    }

    /** A client may insist on a level of its own unless it hears that the subject has none. */
    private static Object compatibility(List<String> path, URI uri) throws Refusal {
        if (path.size() > 1 && !String.valueOf(uri.getQuery()).contains("defaultToGlobal=true")) {
            throw new Refusal(40_408, "The subject has no compatibility level of its own.");
        }
        return Map.of("compatibilityLevel", "NONE");
    }

    private Object versions(List<String> path, boolean serialized) throws Refusal {
        String subject = path.get(1);
        if (subjects.of(subject).isEmpty()) {
            lacking = Optional.of(subject);
            throw new Refusal(40_401, "Subject '" + subject + "' not found. Give bench --topic-schema TOPIC=FILE.");
        } else if (path.size() < 4) {
            return subjects.of(subject).stream().map(Subjects.Version::version).toList();
        }
        return describe(
                subjects.find(subject, path.get(3)).orElseThrow(() -> new Refusal(40_402, "Version not found.")),
                serialized);
    }

    private Object schemas(List<String> path, boolean serialized) throws Refusal {
        if (path.equals(List.of("schemas", "types"))) {
            return List.of(SchemaText.AVRO, SchemaText.PROTOBUF, "JSON");
        }
        int id = path.size() > 2 && path.get(1).equals("ids") && path.get(2).matches("\\d{1,9}")
                ? Integer.parseInt(path.get(2))
                : 0;
        ObjectNode schema = schema(id, serialized);
        return path.size() > 3 && path.get(3).equals("versions")
                ? subjects.all().stream().filter(own -> own.id() == id).toList()
                : schema;
    }

    private ObjectNode describe(Subjects.Version version, boolean serialized) throws Refusal {
        return schema(version.id(), serialized)
                .put("subject", version.subject())
                .put("version", version.version())
                .put("id", version.id());
    }

    private ObjectNode schema(int id, boolean serialized) throws Refusal {
        ObjectNode schema = subjects.schema(id).orElseThrow(() -> new Refusal(40_403, "Schema not found."));
        return serialized ? schema.put("schema", subjects.text(id).serialized()) : schema;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
