package bench.runner.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.producers.schema.SchemaText;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class RegistryTest {
    private static final SchemaText STRING = new SchemaText(SchemaText.AVRO, "\"string\"", Map.of());

    @Test
    void equalSchemasShareAnIdAndReferencesComeBackWithThem() {
        SchemaText money = new SchemaText(SchemaText.PROTOBUF, "syntax = \"proto3\"; message Money {}", Map.of());
        SchemaText order = new SchemaText(
                SchemaText.PROTOBUF,
                "syntax = \"proto3\"; import \"shop/money.proto\"; message Order { Money total = 1; }",
                Map.of("shop/money.proto", money));
        try (LocalRegistry server = new LocalRegistry(Optional.empty());
                RegistryClient client = new RegistryClient(server.url(), Optional.empty(), true, warning -> {})) {
            assertThat(List.of(client.idOf("a", STRING), client.idOf("b", order), client.idOf("c", STRING)))
                    .containsExactly(1, 3, 1);
            assertThat(client.byId(3)).contains(order);
            assertThat(client.byId(4)).isEmpty();
        }
    }

    /** The server stands for a registry that knows no subject until one is registered, and wants a login. */
    @Test
    void usersRegistryKeepsNothingOfOursAndItsPasswordIsInNoMessage() throws IOException {
        List<String> calls = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                calls.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
                boolean loggedIn =
                        "Basic bWU6c2VzQG1l".equals(exchange.getRequestHeaders().getFirst("Authorization"));
                exchange.sendResponseHeaders(
                        !loggedIn ? 401 : exchange.getRequestURI().getPath().contains("orders") ? 404 : 200, 0);
                exchange.getResponseBody().write("{\"id\": 7}".getBytes(UTF_8));
            }
        });
        server.start();
        String address = "@127.0.0.1:" + server.getAddress().getPort();
        try {
            try (RegistryClient client = new RegistryClient(
                    URI.create("http://me:ses%40me" + address), Optional.of("bench-x"), true, warning -> {})) {
                assertThat(client.idOf("orders", STRING)).isEqualTo(7);
            }
            assertThat(calls)
                    .containsExactly(
                            "POST /subjects/orders-value",
                            "POST /subjects/bench-x-1/versions",
                            "POST /subjects/bench-x-1",
                            "DELETE /subjects/bench-x-1",
                            "DELETE /subjects/bench-x-1?permanent=true");
            assertThatThrownBy(() -> new RegistryClient(
                                    URI.create("http://me:wrong" + address), Optional.of("x"), true, warning -> {})
                            .idOf("orders", STRING))
                    .hasMessageContaining("it answered 401")
                    .hasMessageNotContaining("wrong");
            assertThatThrownBy(() -> new RegistryClient(
                                    URI.create("http://me:ses%40me" + address), Optional.of("x"), false, warning -> {})
                            .idOf("orders", STRING))
                    .hasMessageContaining("its subject orders-value does not have this schema");
        } finally {
            server.stop(0);
        }
    }
}
