package bench.api.internal;

import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * How a throughput job reports: not each message, but every so many of a partition, and its first and last.
 * A sample is the number since the last one, the partition, the offset, 0 and the time.
 *
 * @param byPartition how many messages each has
 */
public record Counting(List<Long> byPartition) implements Serializable {
    private static final int SAMPLES_PER_PARTITION = 4000;
    /** Each partition's count has a cache line of its own. */
    private static final int STRIDE = 16;

    /** Of messages that take the partitions in turn. */
    public static Counting inTurns(long messages, int partitions) {
        return new Counting(IntStream.range(0, partitions)
                .mapToObj(partition -> (messages + partitions - 1 - partition) / partitions)
                .toList());
    }

    public int partitions() {
        return byPartition.size();
    }

    public long messages() {
        return byPartition.stream().mapToLong(Long::longValue).sum();
    }

    public long messagesOf(int partition) {
        return byPartition.get(partition);
    }

    static final class Counter {
        private final Uplink uplink;
        private final long mask;
        private final long[] lastOffsets;
        /** For each partition, the messages counted and then the messages reported. */
        private final AtomicLongArray counts;

        Counter(Counting counting, Uplink uplink) {
            this.uplink = uplink;
            long perSample = counting.messages() / counting.partitions() / SAMPLES_PER_PARTITION;
            this.mask = Long.highestOneBit(Math.max(1, perSample)) - 1;
            this.lastOffsets = IntStream.range(0, counting.partitions())
                    .mapToLong(partition -> counting.messagesOf(partition) - 1)
                    .toArray();
            this.counts = new AtomicLongArray(counting.partitions() * STRIDE);
        }

        /** Without an offset, pass -1, and the count stands in for it. */
        void count(int partition, long knownOffset) {
            long before = counts.getAndIncrement(partition * STRIDE);
            long offset = knownOffset < 0 ? before : knownOffset;
            if ((before & mask) == 0 || offset >= lastOffsets[partition]) {
                long reported = counts.getAndSet(partition * STRIDE + 1, before + 1);
                uplink.sample(before + 1 - reported, partition, offset, 0, WallClock.micros());
            }
        }
    }
}
