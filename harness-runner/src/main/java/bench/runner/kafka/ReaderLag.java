package bench.runner.kafka;

import bench.core.Text;
import bench.core.result.Finding;
import java.util.Optional;

/**
 * How much a reader of ours had records left after its polls.
 *
 * @param share of the time
 * @param longestMicros for which it read on without reaching the end
 * @param throttled whether a broker held it back by a quota
 */
public record ReaderLag(double share, long longestMicros, boolean throttled) {
    public static final ReaderLag NONE = new ReaderLag(0, 0, false);

    private static final double MAX_SHARE = 0.8;
    private static final long MAX_LONGEST_MICROS = 1_000_000;

    boolean isBehind() {
        return throttled || share > MAX_SHARE || longestMicros > MAX_LONGEST_MICROS;
    }

    public Optional<Finding> finding(String reader, String remedy) {
        if (throttled) {
            return Optional.of(Finding.Kind.READER_BEHIND.saying("The cluster throttled " + reader
                    + " by a quota, so the figures include that wait. Raise the quota, or lower --rate."));
        }
        return !isBehind()
                ? Optional.empty()
                : Optional.of(Finding.Kind.READER_BEHIND.saying(Text.format(
                        "Outputs waited for %s for %s of the time, and for %.1f s on end, so the figures include its queue. %s",
                        reader, Text.format("%.0f%%", 100 * Math.min(1, share)), longestMicros / 1e6, remedy)));
    }

    /** Told of each poll on the reader's thread, and asked on another. */
    static final class Meter {
        private long beginMicros;
        private long polledMicros;
        private long behindMicros;
        private long unbrokenMicros;
        private long longestMicros;
        private boolean throttled;

        synchronized void begin(long nowMicros) {
            beginMicros = nowMicros;
            polledMicros = nowMicros;
            behindMicros = 0;
            unbrokenMicros = 0;
            longestMicros = 0;
            throttled = false;
        }

        synchronized void wasThrottled() {
            throttled = true;
        }

        /** A poll that gave nothing though records were left has waited for the broker, which is no long queue of ours. */
        synchronized void polled(long nowMicros, boolean wereLeft, boolean gaveRecords) {
            long waitedMicros = wereLeft ? Math.max(0, nowMicros - polledMicros) : 0;
            polledMicros = nowMicros;
            behindMicros += waitedMicros;
            unbrokenMicros = wereLeft && gaveRecords ? unbrokenMicros + waitedMicros : 0;
            longestMicros = Math.max(longestMicros, unbrokenMicros);
        }

        synchronized ReaderLag until(long nowMicros) {
            return new ReaderLag(
                    behindMicros / (double) Math.max(1, nowMicros - beginMicros), longestMicros, throttled);
        }
    }
}
