package bench.overhead;

import bench.api.internal.Threads;
import bench.core.Text;
import bench.relay.Link;
import bench.relay.Relay;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** What {@code --rtt} adds, as a client sees it. Frames go to an echo server at 2,000/s, in turn direct and through the relay. */
public final class LinkDelay {
    private static final int PER_SECOND = 2000;
    private static final int FRAMES = 10_000;

    private LinkDelay() {}

    public static void main(String[] args) throws Exception {
        try (ServerSocket echo = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            Threads.daemon("echo", () -> serve(echo));
            var unused = throughRelay(echo, 1000);
            for (long rttMicros : List.of(500L, 1000L, 2000L, 10_000L, 50_000L, 200_000L)) {
                double direct = medianMillis(echo.getLocalPort());
                double added = throughRelay(echo, rttMicros) - direct;
                double asked = rttMicros / 1000.0;
                System.out.println(Text.format(
                        "rtt: %.3f ms added for %.1f asked, %+.3f (target within %.3f)",
                        added, asked, added - asked, Math.max(0.1, asked / 20)));
            }
        }
    }

    private static double throughRelay(ServerSocket echo, long rttMicros) throws IOException {
        Link link = new Link("link", Duration.ofNanos(1000 * rttMicros), Duration.ZERO, new Link.Interface(0), false);
        try (Relay relay = new Relay(event -> {}, (broker, client) -> link)) {
            return medianMillis(Integer.parseInt(
                    relay.open("127.0.0.1:" + echo.getLocalPort(), 0).replaceFirst(".*:", "")));
        }
    }

    private static void serve(ServerSocket echo) {
        while (!echo.isClosed()) {
            try (Socket socket = echo.accept()) {
                socket.setTcpNoDelay(true);
                socket.getInputStream().transferTo(socket.getOutputStream());
            } catch (IOException ended) {
                // The next round connects again.
            }
        }
    }

    /** Each frame is a heartbeat request with the time of its send for a body. */
    private static double medianMillis(int port) throws IOException {
        List<Double> millis = new ArrayList<>();
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(10_000);
            Threads.daemon("send", () -> send(socket));
            InputStream in = new BufferedInputStream(socket.getInputStream());
            for (int frame = 0; frame < FRAMES; frame++) {
                long sentNanos = ByteBuffer.wrap(in.readNBytes(22)).getLong(14);
                millis.add((System.nanoTime() - sentNanos) / 1e6);
            }
        }
        return Rig.median(millis);
    }

    private static void send(Socket socket) {
        long startNanos = System.nanoTime();
        try {
            for (int frame = 0; frame < FRAMES; frame++) {
                LockSupport.parkNanos(startNanos + frame * 1_000_000_000L / PER_SECOND - System.nanoTime());
                socket.getOutputStream()
                        .write(ByteBuffer.allocate(22)
                                .putInt(18)
                                .putShort((short) 12)
                                .putShort((short) 0)
                                .putInt(frame)
                                .putShort((short) 0)
                                .putLong(System.nanoTime())
                                .array());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
