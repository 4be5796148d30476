package bench.runner.process;

import bench.api.internal.LinkAddress;
import bench.api.internal.Threads;
import bench.api.internal.Wire;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** The coordinator's end of the link. A connection without a current token is dropped unheard. */
final class LinkServer implements AutoCloseable {
    private static final int GREETING_MILLIS = 10_000;

    private final ServerSocket server;
    private final Map<String, Inbox> inboxes = new ConcurrentHashMap<>();

    LinkServer() throws IOException {
        server = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
        Threads.daemon("bench-link", this::accept);
    }

    LinkAddress admit(Inbox inbox) {
        String token = UUID.randomUUID().toString();
        inboxes.put(token, inbox);
        return new LinkAddress(server.getInetAddress().getHostAddress(), server.getLocalPort(), token);
    }

    void dismiss(LinkAddress address) {
        inboxes.remove(address.token());
    }

    private void accept() {
        while (!server.isClosed()) {
            try {
                Socket socket = server.accept();
                Threads.daemon("bench-link-" + socket.getPort(), () -> serve(socket));
            } catch (IOException closedOrOutOfSockets) {
                LockSupport.parkNanos(10_000_000);
            }
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setSoTimeout(GREETING_MILLIS);
            DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 1 << 16));
            String token = Wire.readGreeting(in);
            socket.setSoTimeout(0);
            for (Inbox inbox = inboxes.get(token); inbox != null; inbox = inboxes.get(token)) {
                inbox.add(Wire.read(in));
            }
        } catch (IOException closed) {
            // A stranger, or a child that has gone; its owner notices the exit or the silence.
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
