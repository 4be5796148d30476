package bench.relay;

import static java.util.Objects.requireNonNull;

import bench.api.internal.Threads;
import bench.core.Clock;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a connection. Each write is held for its own delay while later ones follow it, as on a real link, so a
 * delay does not lower the throughput. For one writing thread.
 */
final class DelayLine extends OutputStream {
    /** What a fault does to the line just now. */
    interface Trouble {
        boolean cut();

        long extraRoundTripNanos();
    }

    /** As a window of TCP does, this stops a writer that is far ahead. */
    private static final int MAX_HELD_BYTES = 32 << 20;

    private static final long CUT_PAUSE_NANOS = 1_000_000;

    /** A long write takes the bandwidth for this long at a time, so that those of other connections get in between. */
    private static final long TURN_NANOS = 10_000_000;

    /** Without bytes it is the end. */
    private record Chunk(ByteBuffer bytes, long dueNanos, long delayNanos) {}

    private final OutputStream out;
    private final Link link;
    private final int direction;
    private final Trouble trouble;
    private final Clock clock;
    private final BlockingQueue<Chunk> held = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MAX_HELD_BYTES);
    private @Nullable Thread thread;
    private volatile @Nullable IOException failure;
    private long lastDueNanos = Long.MIN_VALUE;

    /** For how long the last write is held. */
    long lastHeldMicros;

    DelayLine(OutputStream out, Link link, int direction, Trouble trouble, Clock clock) {
        this.out = out;
        this.link = link;
        this.direction = direction;
        this.trouble = trouble;
        this.clock = clock;
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
        int piece = link.machine.bytesIn(TURN_NANOS);
        long beganNanos = clock.nanos();
        int at = 0;
        for (; count - at > piece; at += piece) {
            long aheadNanos = send(bytes, from + at, piece) - TURN_NANOS;
            for (long left = aheadNanos - clock.nanos(); left > 0; left = aheadNanos - clock.nanos()) {
                clock.pause(left);
            }
        }
        var unused = send(bytes, from + at, count - at);
        lastHeldMicros = lastDueNanos > beganNanos ? (lastDueNanos - beganNanos) / 1000 : 0;
    }

    /** Returns when the last of the bytes has left. */
    private long send(byte[] bytes, int from, int count) throws IOException {
        long nowNanos = clock.nanos();
        long delayNanos = link.carry(count) + trouble.extraRoundTripNanos() / 2;
        long sentNanos = nowNanos + link.machine.send(direction, nowNanos, count);
        IOException failed = failure;
        if (failed != null) {
            throw failed;
        } else if (count == 0
                || (sentNanos + delayNanos == nowNanos
                        && !trouble.cut()
                        && room.availablePermits() == MAX_HELD_BYTES)) {
            out.write(bytes, from, count);
            return nowNanos;
        }
        lastDueNanos = Math.max(lastDueNanos, sentNanos + delayNanos);

        room.acquireUninterruptibly(Math.min(count, MAX_HELD_BYTES));
        hold(new Chunk(
                ByteBuffer.wrap(Arrays.copyOfRange(bytes, from, from + count)),
                lastDueNanos,
                lastDueNanos - sentNanos));
        return sentNanos;
    }

    private void hold(Chunk chunk) {
        held.add(chunk);
        if (thread == null) {
            thread = Threads.daemon("bench-relay-delay", this::deliver);
        }
    }

    /** After a failure it goes on taking, so that the writer is never left waiting for room. */
    private void deliver() {
        try {
            for (Chunk chunk = held.take(); await(chunk); chunk = held.take()) {
                try {
                    out.write(chunk.bytes().array());
                } catch (IOException e) {
                    failure = e;
                }
                room.release(Math.min(chunk.bytes().capacity(), MAX_HELD_BYTES));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether it has bytes, once it is due. */
    private boolean await(Chunk chunk) {
        long wakeNanos = chunk.dueNanos() - link.earlyNanos();
        for (long left = wakeNanos - clock.nanos(); left > 0 && failure == null; left = wakeNanos - clock.nanos()) {
            clock.pause(left);
        }
        if (chunk.bytes().hasRemaining()) {
            long errorNanos = clock.nanos() - chunk.dueNanos();
            link.delivered(direction, chunk.delayNanos() + errorNanos, errorNanos);
        }
        while (trouble.cut() && failure == null) {
            clock.pause(CUT_PAUSE_NANOS);
        }
        return chunk.bytes().hasRemaining();
    }

    /** Returns once all that it holds has been delivered. Over a cut link, the end of a connection does not get through either. */
    @Override
    public void close() {
        if (thread != null || trouble.cut()) {
            hold(new Chunk(ByteBuffer.allocate(0), clock.nanos(), 0));
            try {
                requireNonNull(thread).join();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
