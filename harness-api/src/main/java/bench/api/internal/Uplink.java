package bench.api.internal;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A JVM's one connection to the coordinator: a buffer of samples, a thread that ships them, and one that answers pings. */
public final class Uplink {
    /** The coordinator pings this often at once, so that this clock's offset is known before any sample is taken. */
    public static final int FIRST_PINGS = 40;

    private static final int CAPACITY = 1 << 19;
    /** A burst wakes the shipper early, each time that it has filled an eighth of the buffer. */
    private static final int WAKE_MASK = CAPACITY / 8 - 1;
    /** Rare enough that shipping touches well under 1% of the samples. */
    private static final long SHIP_EVERY_NANOS = 100_000_000;

    private static final int CONNECT_MILLIS = 10_000;

    private static final Map<LinkAddress, Uplink> OPEN = new ConcurrentHashMap<>();

    private final SampleRing ring = new SampleRing(CAPACITY);
    private final AtomicLong lostSamples = new AtomicLong();
    private final long[] rows = new long[Wire.MAX_ROWS * SampleRing.WIDTH];
    private final ByteBuffer scratch = ByteBuffer.allocate(rows.length * Long.BYTES);
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final Socket socket = new Socket();
    private final JvmMeter meter;
    private final DataOutputStream out;
    private final Thread shipper;
    private volatile @Nullable SampleJournal journal;
    private Counting.@Nullable Counter counter;

    public static Uplink to(LinkAddress address) {
        if (!OPEN.containsKey(address)) {
            // A task manager outlives many runs, and each link has a buffer of 25 MB.
            OPEN.values().removeIf(uplink -> uplink.closed.isDone());
        }
        return OPEN.computeIfAbsent(address, unused -> {
            try {
                return new Uplink(address);
            } catch (IOException e) {
                // No cause, since only the innermost one is shown.
                throw new IllegalStateException("cannot reach the coordinator at " + address + " (" + e
                        + "); check --advertise-host and the firewall");
            }
        });
    }

    private Uplink(LinkAddress address) throws IOException {
        socket.connect(new InetSocketAddress(address.host(), address.port()), CONNECT_MILLIS);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(CONNECT_MILLIS);
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), 1 << 16));
        Wire.writeGreeting(out, address.token());
        for (int ping = 0; ping < FIRST_PINGS; ping++) {
            answerPing();
        }
        socket.setSoTimeout(0);
        meter = new JvmMeter();
        Turn shipAndPause = () -> {
            ship();
            LockSupport.parkNanos(SHIP_EVERY_NANOS);
        };
        shipper = Threads.daemon("bench-shipper", () -> untilClosed(shipAndPause));
        Threads.daemon("bench-pings", () -> untilClosed(this::answerPing));
    }

    /** For a JVM that may be killed. Comes before its first sample. */
    void keepJournal(Path folder) throws IOException {
        journal = new SampleJournal(folder, CAPACITY);
    }

    /** All the probes of a JVM count together. */
    synchronized Counting.Counter counter(Counting counting) {
        if (counter == null) {
            counter = new Counting.Counter(counting, this);
        }
        return counter;
    }

    /** Buffers one row of {@link Frame.Samples}. A row that does not fit is counted, and the run says so. */
    public void sample(long id, long partition, long offset, long appendMillis, long atMicros) {
        long position = ring.offer(id, partition, offset, appendMillis, atMicros);
        SampleJournal copy = journal;
        if (copy != null && position >= 0) {
            copy.write(position, id, partition, offset, appendMillis, atMicros);
        }
        if (position < 0) {
            lostSamples.incrementAndGet();
        } else if ((position & WAKE_MASK) == WAKE_MASK) {
            LockSupport.unpark(shipper);
        }
    }

    /** Sends a note, after every sample taken so far. */
    public synchronized void note(String kind, Map<String, String> values) {
        try {
            ship();
            Wire.write(out, new Frame.Note(kind, values));
        } catch (IOException e) {
            System.err.println("The coordinator did not get '" + kind + "': " + e);
        }
    }

    void whenClosed(Runnable action) {
        var unused = closed.thenRun(action);
    }

    private interface Turn {
        void take() throws IOException;
    }

    /** Leaves nothing behind, since a task manager outlives many runs. */
    private void untilClosed(Turn turn) {
        try (socket) {
            while (true) {
                turn.take();
            }
        } catch (IOException gone) {
            if (closed.complete(true)) {
                meter.close();
            }
        }
    }

    private void answerPing() throws IOException {
        if (socket.getInputStream().read() < 0) {
            throw new EOFException("the coordinator closed the link");
        }
        synchronized (this) {
            Wire.write(out, new Frame.Pong(WallClock.micros()));
        }
    }

    private synchronized void ship() throws IOException {
        for (int batches = Math.floorDiv(ring.size() + Wire.MAX_ROWS - 1, Wire.MAX_ROWS); batches > 0; batches--) {
            Wire.writeSamples(out, rows, ring.drainTo(rows), scratch);
        }
        for (Frame.Pause pause = meter.nextPause(); pause != null; pause = meter.nextPause()) {
            Wire.write(out, pause);
        }
        Wire.write(out, meter.vitals(lostSamples.get()));
        out.flush();
    }
}
