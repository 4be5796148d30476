package bench.api.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A bounded queue of rows of five longs, for many writers and one reader. Writing neither locks nor allocates. */
public final class SampleRing {
    public static final int WIDTH = 5;

    /** Each row is followed by its position plus one, written last, which tells the reader that it is whole. */
    private static final int STRIDE = WIDTH + 1;

    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(long[].class);

    private final long[] slots;
    private final int capacity;
    private final AtomicLong tail = new AtomicLong();
    private volatile long head;

    public SampleRing(int capacity) {
        if (Integer.bitCount(capacity) != 1) {
            throw new IllegalArgumentException("capacity must be a power of two, got " + capacity);
        }
        this.capacity = capacity;
        this.slots = new long[capacity * STRIDE];
    }

    /** Appends a row and returns its position, or -1 if the ring is full. */
    public long offer(long a, long b, long c, long d, long e) {
        long position;
        do {
            position = tail.get();
            if (position - head >= capacity) {
                return -1;
            }
        } while (!tail.compareAndSet(position, position + 1));
        int at = indexOf(position);
        slots[at] = a;
        slots[at + 1] = b;
        slots[at + 2] = c;
        slots[at + 3] = d;
        slots[at + 4] = e;
        SLOT.setRelease(slots, at + WIDTH, position + 1);
        return position;
    }

    /** Moves as many rows as fit, oldest first, and returns their number. Waits for a row that is half written. */
    public int drainTo(long[] rows) {
        long first = head;
        int count = (int) Math.min(tail.get() - first, rows.length / WIDTH);
        for (int row = 0; row < count; row++) {
            int at = indexOf(first + row);
            while ((long) SLOT.getAcquire(slots, at + WIDTH) != first + row + 1) {
                LockSupport.parkNanos(10_000);
            }
            System.arraycopy(slots, at, rows, row * WIDTH, WIDTH);
        }
        head = first + count;
        return count;
    }

    public int size() {
        return (int) (tail.get() - head);
    }

    private int indexOf(long position) {
        return (int) (position & (capacity - 1)) * STRIDE;
    }
}
