package bench.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.api.internal.Threads;
import bench.core.Clock;
import bench.core.explain.WireEvent;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;

/** Listens on a port of loopback for each broker that its clients hear of, and forwards their connections. */
public final class Relay implements AutoCloseable {
    static final String HOST = "127.0.0.1";
    private static final int CONNECT_MILLIS = 10_000;

    private static final int MAX_CLIENT_ID_BYTES = 200;

    /** Says which way a connection takes. */
    public interface Network {
        Link linkTo(InetSocketAddress broker, String clientId);
    }

    private final Optional<Consumer<WireEvent>> listener;
    private final Network network;
    private volatile Predicate<InetSocketAddress> cut = broker -> false;
    private volatile long extraNanos;
    private final Map<InetSocketAddress, ServerSocket> ports = new HashMap<>();
    private final Set<Socket> sockets = new HashSet<>();
    private final Map<Uuid, String> topics = new ConcurrentHashMap<>();
    private boolean closed;

    /** The listener is called on the threads of the connections, once a response has been forwarded. It must not block. */
    public Relay(Consumer<WireEvent> listener, Network network) {
        this.listener = Optional.of(listener);
        this.network = network;
    }

    /** One that reads no request, for clients that are given its addresses in some other way. */
    public Relay(Network network) {
        this.listener = Optional.empty();
        this.network = network;
    }

    /** Nothing passes to or from these brokers, and neither side is told. What was sent meanwhile arrives afterwards. */
    public void cut(Predicate<InetSocketAddress> brokers) {
        cut = brokers;
    }

    public void slowDown(Duration perRoundTrip) {
        extraNanos = perRoundTrip.toNanos();
    }

    public void mend() {
        cut = broker -> false;
        extraNanos = 0;
    }

    /** Both sides of each connection get a reset. New connections are taken as before. */
    public synchronized void resetConnections() {
        for (Socket socket : sockets) {
            Utils.closeQuietly(() -> socket.setSoLinger(true, 0), "a connection of the relay");
        }
        sockets.forEach(socket -> Utils.closeQuietly(socket, "a connection of the relay"));
    }

    /**
     * Returns what a client is to take for {@code bootstrap.servers}.
     *
     * @param firstPort that for the first server; 0 for any
     */
    public String open(String bootstrapServers, int firstPort) throws IOException {
        List<String> own = new ArrayList<>();
        for (String server : bootstrapServers.strip().split("\\s*,\\s*", 0)) {
            own.add(HOST + ":" + portFor(Utils.getHost(server), Utils.getPort(server), own.isEmpty() ? firstPort : 0));
        }
        return String.join(",", own);
    }

    private synchronized int portFor(String host, int port, int wanted) throws IOException {
        if (closed) {
            throw new IOException("the relay is closed");
        }
        InetSocketAddress broker = InetSocketAddress.createUnresolved(host, port);
        ServerSocket server = ports.get(broker);
        if (server == null) {
            ServerSocket opened = new ServerSocket(wanted, 128, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
            ports.put(broker, opened);
            Threads.daemon("bench-relay", () -> accept(opened, broker));
            server = opened;
        }
        return server.getLocalPort();
    }

    private void accept(ServerSocket server, InetSocketAddress broker) {
        try {
            while (true) {
                Socket client = server.accept();
                Threads.daemon("bench-relay-requests", () -> serve(client, broker));
            }
        } catch (IOException ended) {
            // The relay was closed.
        }
    }

    /** When either side ends, so does the other, as if they were connected directly. */
    private void serve(Socket client, InetSocketAddress address) {
        Socket broker = new Socket();
        try (client;
                broker) {
            keep(client, broker);
            broker.connect(new InetSocketAddress(address.getHostString(), address.getPort()), CONNECT_MILLIS);
            client.setTcpNoDelay(true);
            broker.setTcpNoDelay(true);
            InputStream requests = new BufferedInputStream(client.getInputStream());
            Link link = network.linkTo(address, clientIdIn(requests));
            DelayLine.Trouble trouble = troubleOf(address, client);
            Optional<Connection> connection = listener.map(own ->
                    new Connection(new Addresses((host, port) -> portFor(host, port, 0)), new Events(topics), own));
            Threads.daemon("bench-relay-responses", () -> {
                try (client;
                        broker;
                        DelayLine line =
                                new DelayLine(client.getOutputStream(), link, Link.TO_CLIENT, trouble, Clock.SYSTEM)) {
                    if (connection.isPresent()) {
                        connection.get().forwardResponses(broker.getInputStream(), line, () -> line.lastHeldMicros);
                    } else {
                        broker.getInputStream().transferTo(line);
                    }
                } catch (IOException ended) {
                    // The client sees its connection close.
                }
            });
            try (DelayLine line =
                    new DelayLine(broker.getOutputStream(), link, Link.TO_BROKER, trouble, Clock.SYSTEM)) {
                if (connection.isPresent()) {
                    connection.get().forwardRequests(requests, line);
                } else {
                    requests.transferTo(line);
                }
            }
        } catch (IOException ended) {
            // The client sees its connection close.
        } finally {
            forget(client, broker);
        }
    }

    private DelayLine.Trouble troubleOf(InetSocketAddress broker, Socket client) {
        return new DelayLine.Trouble() {
            @Override
            public boolean cut() {
                return cut.test(broker) && !client.isClosed();
            }

            @Override
            public long extraRoundTripNanos() {
                return extraNanos;
            }
        };
    }

    /** From the header of the first request, which stays in the stream. */
    private static String clientIdIn(InputStream requests) throws IOException {
        requests.mark(2 * MAX_CLIENT_ID_BYTES);
        ByteBuffer head = ByteBuffer.wrap(requests.readNBytes(14));
        int length = head.limit() < 14 ? 0 : head.getShort(12);
        String id = length > 0 && length <= Math.min(MAX_CLIENT_ID_BYTES, head.getInt(0) - 10L)
                ? new String(requests.readNBytes(length), UTF_8)
                : "";
        requests.reset();
        return id;
    }

    private synchronized void keep(Socket client, Socket broker) throws IOException {
        if (closed) {
            throw new IOException("the relay is closed");
        }
        sockets.addAll(List.of(client, broker));
    }

    private synchronized void forget(Socket client, Socket broker) {
        sockets.removeAll(List.of(client, broker));
    }

    @Override
    public synchronized void close() {
        closed = true;
        ports.values().forEach(server -> Utils.closeQuietly(server, "a port of the relay"));
        sockets.forEach(socket -> Utils.closeQuietly(socket, "a connection of the relay"));
    }
}
