package bench.runner.subject;

import bench.producers.SendLog;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Which of our records each offset holds. The producers' threads write it, and the coordinating thread reads it. */
final class OffsetIndex implements SendLog.Offsets {
    /** Someone else's record, or one whose ack has not come yet. Above is a {@code seq}; below, -2 less a trial's count. */
    static final long UNKNOWN = -1;

    private static final int PAGE = 256;

    /** So that a repeated read is still known for one. */
    private static final long KEPT_MESSAGES = 1_000_000;

    private final List<NavigableMap<Long, long[]>> pages;
    private final long[] trials;

    OffsetIndex(int partitions) {
        pages = Stream.<NavigableMap<Long, long[]>>generate(TreeMap::new)
                .limit(partitions)
                .toList();
        trials = new long[partitions];
    }

    @Override
    public void add(RecordMetadata written, long seq) {
        add(written.partition(), written.offset(), seq);
    }

    @Override
    public void addMarker(RecordMetadata written) {
        addMarker(written.partition(), written.offset());
    }

    synchronized void add(int partition, long offset, long seq) {
        pages.get(partition).computeIfAbsent(offset / PAGE, number -> emptyPage())[(int) (offset % PAGE)] = seq;
    }

    private static long[] emptyPage() {
        long[] page = new long[PAGE];
        Arrays.fill(page, UNKNOWN);
        return page;
    }

    synchronized void addMarker(int partition, long offset) {
        add(partition, offset, -2 - trials[partition]++);
    }

    synchronized long at(int partition, long offset) {
        long[] page = pages.get(partition).get(offset / PAGE);
        return page == null ? UNKNOWN : page[(int) (offset % PAGE)];
    }

    /** Takes the oldest message that is not yet accounted for. */
    synchronized void trim(long oldestSeq) {
        for (NavigableMap<Long, long[]> own : pages) {
            while (own.size() > 1
                    && Arrays.stream(own.firstEntry().getValue()).allMatch(seq -> seq < oldestSeq - KEPT_MESSAGES)) {
                own.pollFirstEntry();
            }
        }
    }
}
