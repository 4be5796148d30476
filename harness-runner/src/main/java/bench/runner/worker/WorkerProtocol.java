package bench.runner.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.core.io.ResultJson;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Messages as lines of JSON. Each has a mark, since a JVM may print warnings of its own between them. */
public final class WorkerProtocol {
    /** The number rises whenever a message changes. */
    private static final String MARK = "@bench-3 ";

    private static final ObjectMapper JSON = ResultJson.MAPPER;
    private static final Map<String, Class<?>> KINDS = Stream.of(WorkerMessage.class.getPermittedSubclasses())
            .collect(Collectors.toMap(Class::getSimpleName, kind -> kind));

    private WorkerProtocol() {}

    public static byte[] write(WorkerMessage message) {
        try {
            return (MARK + message.getClass().getSimpleName() + " " + JSON.writeValueAsString(message) + "\n")
                    .getBytes(UTF_8);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static boolean isMessage(String line) {
        return line.startsWith("@bench-");
    }

    /** The error quotes nothing, since a message may hold secrets. */
    static WorkerMessage read(String line) throws IOException {
        String[] parts = line.split(" ", 3);
        Class<?> kind = line.startsWith(MARK) && parts.length == 3 ? KINDS.get(parts[1]) : null;
        if (kind == null) {
            throw new IOException(
                    "the coordinator and the worker are different versions of bench; build --image again");
        }
        try {
            return (WorkerMessage) JSON.readValue(parts[2], kind);
        } catch (JsonProcessingException e) {
            throw new IOException("a broken message of the kind " + parts[1]);
        }
    }
}
