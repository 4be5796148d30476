package bench.core.ledger;

import bench.api.internal.Counting;
import bench.core.result.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The messages that a throughput job has handled, over time, from the counts that it reports. */
public final class ProgressCurve {
    private record Point(long atMicros, long total) {}

    /** Reports are merged down to about this many, which bounds memory. The first and the last stay exact. */
    private static final int MAX_POINTS = 20_000;

    private final Counting counting;
    private final long warmupMessages;
    private final boolean consuming;
    private final long[] counted;
    private final long[] reached;
    private final List<Point> points = new ArrayList<>();
    private long total;
    private long firstMicros;

    /** The first of the messages are the warm-up. */
    public ProgressCurve(Counting counting, long warmupMessages, boolean consuming) {
        this.consuming = consuming;
        this.counting = counting;
        this.warmupMessages = warmupMessages;
        this.counted = new long[counting.partitions()];
        this.reached = new long[counting.partitions()];
    }

    public void add(int partition, long count, long offset, long atMicros) {
        firstMicros = firstMicros == 0 ? atMicros : firstMicros;
        counted[partition] += count;
        reached[partition] = Math.max(reached[partition], offset + 1);
        total += count;
        // Spark's continuous mode holds a partition's last record until a fetch has waited in vain. That is idle time.
        if (consuming && reached[partition] >= counting.messagesOf(partition) && points.size() > 1) {
            return;
        }
        int size = points.size();
        if (size > 1 && total - points.get(size - 2).total() < counting.messages() / MAX_POINTS) {
            points.remove(size - 1);
        }
        if (total >= warmupMessages) {
            points.add(new Point(
                    points.isEmpty()
                            ? atMicros
                            : Math.max(atMicros, points.get(points.size() - 1).atMicros()),
                    total));
        }
    }

    public long total() {
        return total;
    }

    /** From the first report to the measurement. */
    public double warmupSeconds() {
        return Math.round(Math.max(0, measured().fromMicros() - firstMicros) / 1e5) / 10.0;
    }

    /** The offset after the last one handled. */
    public long reached(int partition) {
        return reached[partition];
    }

    public boolean done() {
        return IntStream.range(0, reached.length)
                .allMatch(partition -> reached[partition] >= counting.messagesOf(partition));
    }

    /** From the first report after the warm-up to the last. What was handled by that first report is not counted. */
    public Stretch measured() {
        return between(0, points.size() - 1);
    }

    /** The measured time, cut where half of its messages were done. */
    public List<Stretch> halves() {
        long half = (warmupMessages + total) / 2;
        int middle =
                (int) points.stream().filter(point -> point.total() <= half).count() - 1;
        return List.of(between(0, middle), between(Math.max(0, middle), points.size() - 1));
    }

    private Stretch between(int from, int to) {
        return to <= from
                ? Stretch.NONE
                : new Stretch(
                        points.get(from).atMicros(),
                        points.get(to).atMicros(),
                        points.get(to).total() - points.get(from).total());
    }

    /**
     * The warm-up is left out of sent, acked and read. A gap or a repeat in it still counts, since counts cannot
     * say where in a partition one lay.
     */
    public Counts counts() {
        long missing = IntStream.range(0, counted.length)
                .mapToLong(partition -> Math.max(0, reached[partition] - counted[partition]))
                .sum();
        long duplicate = IntStream.range(0, counted.length)
                .mapToLong(partition -> Math.max(0, counted[partition] - reached[partition]))
                .sum();
        long measured = counting.messages() - warmupMessages;
        long handled = Math.max(0, total - duplicate - warmupMessages);
        Counting warmup = new Counting(warmupMessages, counted.length);
        List<Long> perPartition = IntStream.range(0, counted.length)
                .mapToObj(partition ->
                        Math.max(0, Math.min(counted[partition], reached[partition]) - warmup.messagesOf(partition)))
                .toList();
        return consuming
                ? new Counts(
                        measured,
                        measured,
                        0,
                        handled,
                        Math.max(0, measured - handled - missing),
                        missing,
                        duplicate,
                        0,
                        perPartition)
                : new Counts(handled, handled, 0, 0, 0, 0, 0, 0, perPartition);
    }
}
