package bench.runner.process;

import bench.api.internal.Frame;
import bench.api.internal.LinkAddress;
import bench.api.internal.Threads;
import bench.api.internal.Uplink;
import bench.api.internal.WallClock;
import bench.api.internal.Wire;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Deque;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;

/** The coordinator's end of the link. A connection without a current token is dropped unheard. */
final class LinkServer implements AutoCloseable {
    private static final int GREETING_MILLIS = 10_000;
    /** Beyond this the oldest is dropped, so that strangers can neither use up threads nor lock an executor out. */
    private static final int MAX_UNGREETED = 64;

    private final ServerSocket server;
    private final Map<String, Inbox> inboxes = new ConcurrentHashMap<>();
    private final Deque<Socket> ungreeted = new ConcurrentLinkedDeque<>();

    LinkServer(InetAddress address) throws IOException {
        server = new ServerSocket(0, 128, address);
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
                ungreeted.add(socket);
                Threads.daemon("bench-link-" + socket.getPort(), () -> serve(socket));
                Socket oldest = ungreeted.size() > MAX_UNGREETED ? ungreeted.poll() : null;
                if (oldest != null) {
                    oldest.close();
                }
            } catch (IOException closedOrOutOfSockets) {
                LockSupport.parkNanos(10_000_000);
            }
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setSoTimeout(GREETING_MILLIS);
            String token = Wire.readGreeting(new DataInputStream(socket.getInputStream()));
            Inbox inbox = inboxes.get(token);
            if (ungreeted.remove(socket) && inbox != null) {
                socket.setSoTimeout(0);
                socket.setTcpNoDelay(true);
                Peer peer = inbox.connect();
                try {
                    converse(socket, token, inbox, peer);
                } finally {
                    inbox.hangUp(peer);
                }
            }
        } catch (IOException closed) {
            // A stranger, or a child that has gone; its owner notices the exit or the silence.
        } finally {
            ungreeted.remove(socket);
        }
    }

    /** A child with our own clock is pinged only at first. Any other JVM is pinged again after each of its reports. */
    private void converse(Socket socket, String token, Inbox inbox, Peer peer) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 1 << 16));
        long askedMicros = ping(socket);
        boolean asking = true;
        for (int pongs = 0; inboxes.containsKey(token); ) {
            Frame frame = Wire.read(in);
            if (frame instanceof Frame.Pong pong) {
                peer.clock.observe(askedMicros, pong.atMicros(), WallClock.micros());
                asking = ++pongs < Uplink.FIRST_PINGS;
                askedMicros = asking ? ping(socket) : askedMicros;
            } else {
                inbox.add(peer, frame);
                if (!asking
                        && frame instanceof Frame.Vitals
                        && (!peer.equals(inbox.child) || peer.clock.offset().micros() != 0)) {
                    askedMicros = ping(socket);
                    asking = true;
                }
            }
        }
    }

    private static long ping(Socket socket) throws IOException {
        long nowMicros = WallClock.micros();
        socket.getOutputStream().write(0);
        return nowMicros;
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
