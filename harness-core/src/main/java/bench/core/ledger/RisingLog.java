package bench.core.ledger;

import java.util.Arrays;

/** When one partition's high watermark moved, for as long as a message in flight may ask. */
final class CommitLog {
    private long[] watermarks = new long[16];
    private long[] micros = new long[16];
    private int first;
    private int end;
    private long forgottenWatermark;

    void add(long highWatermark, long atMicros) {
        // A new leader may announce a watermark again; the first time is when the messages became readable.
        if (highWatermark <= (first < end ? watermarks[end - 1] : forgottenWatermark)) {
            return;
        }
        if (end == watermarks.length) {
            int capacity = Math.max(16, (end - first) * 2);
            watermarks = Arrays.copyOfRange(watermarks, first, first + capacity);
            micros = Arrays.copyOfRange(micros, first, first + capacity);
            end -= first;
            first = 0;
        }
        watermarks[end] = highWatermark;
        micros[end++] = atMicros;
    }

    boolean hasPassed(long offset) {
        return offset < (first < end ? watermarks[end - 1] : forgottenWatermark);
    }

    /** When the watermark first passed this offset. */
    long commitOf(long offset) {
        if (offset < forgottenWatermark || !hasPassed(offset)) {
            return Life.UNKNOWN;
        }
        int found = Arrays.binarySearch(watermarks, first, end, offset + 1);
        return micros[found >= 0 ? found : -found - 1];
    }

    void forgetBefore(long atMicros) {
        while (first < end && micros[first] < atMicros) {
            forgottenWatermark = watermarks[first++];
        }
    }
}
