package bench.runner.process;

import bench.api.internal.Frame;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** The frames that have come in under one token. */
final class Inbox {
    private final Queue<Frame> frames = new ConcurrentLinkedQueue<>();
    private volatile long lastHeardNanos;
    private volatile boolean connected;

    void add(Frame frame) {
        lastHeardNanos = System.nanoTime();
        connected = true;
        frames.add(frame);
    }

    /** Takes what is there now, and no more, so that a flood cannot hold the caller. */
    void drain(Consumer<Frame> consumer) {
        for (int left = frames.size(); left > 0; left--) {
            consumer.accept(frames.remove());
        }
    }

    boolean silentFor(Duration limit) {
        return connected && System.nanoTime() - lastHeardNanos > limit.toNanos();
    }
}
