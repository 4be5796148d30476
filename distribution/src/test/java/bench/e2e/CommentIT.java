package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The action's second step, against a stand-in for GitHub's API of comments. */
class CommentIT {
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path folder;

    private final List<String> comments = new CopyOnWriteArrayList<>(Collections.nCopies(150, "Looks good"));

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String uri = exchange.getRequestURI().toString();
            String body = JSON.readTree(exchange.getRequestBody()).path("body").asText();
            int last = Integer.parseInt(uri.replaceFirst(".*?(\\d+)\\D*$", "$1"));
            boolean allowed =
                    "Bearer sesame".equals(exchange.getRequestHeaders().getFirst("Authorization"));
            Object answer = Map.of();
            switch (allowed ? exchange.getRequestMethod() + " " + uri.replaceFirst("\\?.*|\\d+$", "") : "") {
                case "GET /repos/o/r/issues/7/comments" ->
                    answer = IntStream.range(0, comments.size())
                            .skip(100L * (last - 1))
                            .limit(100)
                            .mapToObj(id -> Map.of("id", id, "body", comments.get(id)))
                            .toList();
                case "POST /repos/o/r/issues/7/comments" -> comments.add(body);
                case "PATCH /repos/o/r/issues/comments/" -> comments.set(last, body);
                default -> allowed = false;
            }
            exchange.sendResponseHeaders(allowed ? 200 : 403, 0);
            exchange.getResponseBody().write(JSON.writeValueAsBytes(answer));
        }
    }

    private String comment(HttpServer server, String answer, String token) throws IOException {
        Files.writeString(folder.resolve("answer.md"), answer);
        try (Bench step = new Bench(
                folder,
                List.of(
                        "env",
                        "GITHUB_API_URL=http://127.0.0.1:" + server.getAddress().getPort(),
                        "GITHUB_REPOSITORY=o/r",
                        "GATE_PULL_REQUEST=7",
                        "GATE_COMMIT=abc",
                        "GATE_COMMENT=pricing",
                        "GATE_ANSWER=answer.md",
                        "GATE_TOKEN=" + token,
                        "no_proxy=127.0.0.1",
                        Bench.CHECKOUT.resolve("scripts/comment").toString()))) {
            return step.exits(0).stdout();
        }
    }

    @Test
    void oneCommentIsWrittenAndThenKeptUpToDate() throws IOException {
        Tools.find("jq");
        Tools.find("curl");
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::serve);
        server.start();
        try {
            comment(server, "head is slower\n", "sesame");
            comment(server, "\"$(touch planted)\" é\n", "sesame");
            assertThat(comments)
                    .hasSize(151)
                    .endsWith("<!-- bench: pricing -->\n\"$(touch planted)\" é\n\nAt commit abc.");

            comment(server, "", "sesame");
            assertThat(comments).hasSize(151).last().asString().contains("could not be made");
            assertThat(comment(server, "from a fork", "read-only")).startsWith("::warning::bench could not comment");
        } finally {
            server.stop(0);
        }
    }
}
