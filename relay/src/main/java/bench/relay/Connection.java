package bench.relay;

import bench.api.internal.WallClock;
import bench.core.explain.WireEvent;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;

/** The two directions of one connection, each on a thread of its own. What it cannot parse goes on untouched. */
final class Connection {
    /** Far more than any client has in flight. Beyond it, requests are forwarded and not followed. */
    private static final int MAX_PENDING = 10_000;

    /** The body is read after the request has been forwarded, so that the broker does not wait for that. */
    private record Pending(
            RequestHeader header, long begunMicros, long askedMicros, CompletableFuture<Events.Request> body) {}

    private record Response(ResponseHeader header, ApiMessage body) {}

    private final Addresses addresses;
    private final Events events;
    private final Consumer<WireEvent> listener;
    private final Map<Integer, Pending> pending = new ConcurrentHashMap<>();

    Connection(Addresses addresses, Events events, Consumer<WireEvent> listener) {
        this.addresses = addresses;
        this.events = events;
        this.listener = listener;
    }

    void forwardRequests(InputStream client, OutputStream broker) throws IOException {
        for (Frames frames = new Frames(client, broker); frames.next(); ) {
            long askedMicros = WallClock.micros();
            ByteBuffer content = frames.content();
            RequestHeader header = parsed(() -> RequestHeader.parse(content)).orElse(null);
            if (header == null || pending.size() > MAX_PENDING) {
                frames.forward();
                continue;
            }
            Pending asked = new Pending(header, frames.begunMicros, askedMicros, new CompletableFuture<>());
            pending.put(header.correlationId(), asked);
            Events.Request request = events.of(header);
            try {
                frames.forward();
                if (Events.READ.contains(header.apiKey())) {
                    ApiMessage body = header.apiKey().messageType.newRequest();
                    request = parsed(() -> events.of(header, read(body, content, header)))
                            .orElse(request);
                }
            } finally {
                asked.body().complete(request);
            }
            if (!request.answered()) {
                pending.remove(header.correlationId());
                listener.accept(request.event()
                        .apply(
                                new WireEvent.Timing(frames.begunMicros, askedMicros, askedMicros, askedMicros),
                                Optional.empty()));
            }
        }
    }

    /** Takes what tells for how long the link holds the response that was written last. Its times are then those that the client sees. */
    void forwardResponses(InputStream broker, OutputStream client, LongSupplier heldMicros) throws IOException {
        for (Frames frames = new Frames(broker, client); frames.next(); ) {
            ByteBuffer content = frames.content();
            Pending asked = content.remaining() < Integer.BYTES ? null : pending.remove(content.getInt(0));
            if (asked == null) {
                frames.forward();
                continue;
            }
            RequestHeader header = asked.header();
            Optional<Response> response =
                    Addresses.IN.contains(header.apiKey()) || Events.RESPONSES_READ.contains(header.apiKey())
                            ? parsed(() -> response(header, content))
                            : Optional.empty();
            // The client may use the id of a topic as soon as it has it.
            response.ifPresent(own -> events.learn(own.body()));
            long forwardedMicros;
            if (response.isPresent() && addresses.rewrite(response.get().body())) {
                ResponseHeader own = response.get().header();
                forwardedMicros = frames.forwardInstead(RequestUtils.serialize(
                        own.data(), own.headerVersion(), response.get().body(), header.apiVersion()));
            } else {
                forwardedMicros = frames.forward();
            }
            long held = heldMicros.getAsLong();
            var timing = new WireEvent.Timing(
                    asked.begunMicros(),
                    asked.askedMicros(),
                    frames.begunMicros + held,
                    forwardedMicros + held,
                    2 * held);
            parsed(() -> asked.body().join().event().apply(timing, response.map(Response::body)))
                    .ifPresent(listener);
        }
    }

    private static Response response(RequestHeader request, ByteBuffer content) {
        ResponseHeader header =
                ResponseHeader.parse(content, request.apiKey().responseHeaderVersion(request.apiVersion()));
        return new Response(header, read(request.apiKey().messageType.newResponse(), content, request));
    }

    /** A newer version might parse as ours and mean something else. */
    private static ApiMessage read(ApiMessage message, ByteBuffer content, RequestHeader header) {
        if (header.apiVersion() > message.highestSupportedVersion()) {
            throw new IllegalArgumentException("unknown version");
        }
        message.read(new ByteBufferAccessor(content), header.apiVersion());
        return message;
    }

    private static <T> Optional<T> parsed(Supplier<T> parser) {
        try {
            return Optional.of(parser.get());
        } catch (RuntimeException unknown) {
            return Optional.empty();
        }
    }
}
