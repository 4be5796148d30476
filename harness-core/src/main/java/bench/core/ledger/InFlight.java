package bench.core.ledger;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** The messages between the oldest one that is not yet accounted for and the newest, in pages of longs. */
final class InFlight {
    private static final int PAGE_ROWS = 4096;

    private final List<long[]> pages = new ArrayList<>();
    private final Deque<long[]> sparePages = new ArrayDeque<>();
    private final Life cursor = new Life();
    private long oldestSeq;
    private long nextSeq;

    long oldestSeq() {
        return oldestSeq;
    }

    long nextSeq() {
        return nextSeq;
    }

    long size() {
        return nextSeq - oldestSeq;
    }

    Life add() {
        if (nextSeq % PAGE_ROWS == 0) {
            long[] page = sparePages.isEmpty() ? new long[PAGE_ROWS * Life.WIDTH] : sparePages.pop();
            Arrays.fill(page, Life.UNKNOWN);
            pages.add(page);
        }
        return get(nextSeq++);
    }

    Life get(long seq) {
        return cursor.moveTo(seq, pages.get((int) (seq / PAGE_ROWS - oldestSeq / PAGE_ROWS)), (int) (seq % PAGE_ROWS));
    }

    void removeOldest() {
        if (++oldestSeq % PAGE_ROWS == 0) {
            long[] page = pages.remove(0);
            if (sparePages.size() < 16) {
                sparePages.push(page);
            }
        }
    }
}
