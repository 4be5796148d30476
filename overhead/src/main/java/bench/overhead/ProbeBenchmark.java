package bench.overhead;

import bench.api.Probe;
import bench.api.internal.LinkAddress;
import bench.api.internal.LinkedProbes;
import bench.api.internal.Threads;
import bench.api.internal.Uplink;
import bench.api.internal.WallClock;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** The probe on a real link, beside the clock reading that it cannot avoid. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ProbeBenchmark.BURST)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(2)
public class ProbeBenchmark {
    /** Well below the buffer's size, so that no sample takes the cheaper path of being lost. */
    static final int BURST = 50_000;

    private final LinkAddress address = discardingServer();
    private final Probe probe = new LinkedProbes(address, "00000000", 0, 0, 0, 1, null, true, false, 1, 1).open();

    @Setup(Level.Invocation)
    public void emptyTheBuffer() {
        Uplink.to(address).note("flush", Map.of());
    }

    @Benchmark
    public void clock(Blackhole blackhole) {
        for (int i = 0; i < BURST; i++) {
            blackhole.consume(WallClock.micros());
        }
    }

    @Benchmark
    public void probe() {
        for (int i = 0; i < BURST; i++) {
            probe.read(i, 0, i, 0);
        }
    }

    private static LinkAddress discardingServer() {
        try {
            ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
            Threads.daemon("discard", () -> {
                try (server;
                        Socket socket = server.accept()) {
                    socket.getOutputStream().write(new byte[Uplink.FIRST_PINGS]);
                    socket.getInputStream().transferTo(OutputStream.nullOutputStream());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            String host = server.getInetAddress().getHostAddress();
            return new LinkAddress(
                    host, server.getLocalPort(), UUID.randomUUID().toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
