package bench.core.explain;

import bench.core.spec.InputTopics;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The events that an input still in flight may have met. */
final class WireLog {
    /** A batch, with the offset of its first record. */
    record Written(WireEvent.Produce produce, WireEvent.Batch batch, long first) {
        long createMillis(long offset) {
            return batch.createMillis().applyAsLong((int) (offset - first));
        }
    }

    private record Carried(WireEvent.Fetch fetch, long first) {}

    private final InputTopics inputs;
    private final Deque<WireEvent> events = new ArrayDeque<>();

    /** By their last offsets. */
    private final Map<Integer, NavigableMap<Long, Carried>> fetches = new HashMap<>();

    private final Map<WireEvent.Partition, NavigableMap<Long, Written>> batches = new HashMap<>();
    private final Map<WireEvent.Partition, Long> nextOffsets = new HashMap<>();
    private final NavigableMap<Long, WireEvent.Timing> transactionEnds = new TreeMap<>();

    WireLog(InputTopics inputs) {
        this.inputs = inputs;
    }

    void add(WireEvent event) {
        events.add(event);
        if (event instanceof WireEvent.Fetch fetch) {
            fetch.carried().stream()
                    .filter(offsets -> numberOf(offsets.partition()) >= 0)
                    .forEach(offsets -> add(fetch, offsets));
        } else if (event instanceof WireEvent.Produce produce) {
            produce.batches().forEach(batch -> add(produce, batch));
        } else if (event instanceof WireEvent.Call call && call.purpose() == WireEvent.Purpose.END_TRANSACTION) {
            transactionEnds.put(call.timing().asked(), call.timing());
        }
    }

    /** Without acks the records are counted, which gives their offsets in a new topic that nobody else writes to. */
    private void add(WireEvent.Produce produce, WireEvent.Batch batch) {
        WireEvent.Offsets own = batch.offsets();
        long shift = produce.acks() == 0 ? nextOffsets.getOrDefault(own.partition(), 0L) : 0;
        nextOffsets.put(own.partition(), shift + own.last() + 1);
        batches.computeIfAbsent(own.partition(), any -> new TreeMap<>())
                .putIfAbsent(shift + own.last(), new Written(produce, batch, shift + own.first()));
    }

    /** Of a record that is fetched again, the first fetch counts, since the job has had it from then on. */
    private void add(WireEvent.Fetch fetch, WireEvent.Offsets offsets) {
        int partition = numberOf(offsets.partition());
        if (fetchOf(partition, offsets.last()).isEmpty()) {
            fetches.computeIfAbsent(partition, any -> new TreeMap<>())
                    .put(offsets.last(), new Carried(fetch, offsets.first()));
        }
    }

    private int numberOf(WireEvent.Partition partition) {
        return inputs.numberOf(partition.topic(), partition.partition());
    }

    Optional<WireEvent.Fetch> fetchOf(int partition, long offset) {
        return Optional.ofNullable(fetches.get(partition))
                .map(own -> own.ceilingEntry(offset))
                .map(Map.Entry::getValue)
                .filter(carried -> carried.first() <= offset)
                .map(Carried::fetch);
    }

    Optional<Written> writeOf(WireEvent.Partition partition, long offset) {
        return Optional.ofNullable(batches.get(partition))
                .map(own -> own.ceilingEntry(offset))
                .map(Map.Entry::getValue)
                .filter(written -> written.first() <= offset);
    }

    /** A reader of committed records also waits for the other open transactions of a partition, so the last to end is the one that it waited for. */
    Optional<WireEvent.Timing> lastTransactionEnd(long fromMicros, long toMicros) {
        return Optional.ofNullable(transactionEnds.floorEntry(toMicros))
                .filter(end -> end.getKey() >= fromMicros)
                .map(Map.Entry::getValue);
    }

    List<WireEvent> between(long fromMicros, long toMicros) {
        return events.stream()
                .filter(event -> event.timing().forwarded() >= fromMicros
                        && event.timing().begun() <= toMicros)
                .sorted(Comparator.comparingLong(event -> event.timing().asked()))
                .toList();
    }

    void forgetBefore(long micros) {
        while (!events.isEmpty() && events.element().timing().forwarded() < micros) {
            events.remove();
        }
        fetches.values()
                .forEach(own -> forget(own, carried -> carried.fetch().timing().forwarded() < micros));
        batches.values()
                .forEach(
                        own -> forget(own, written -> written.produce().timing().forwarded() < micros));
        transactionEnds.headMap(micros).clear();
    }

    private static <T> void forget(NavigableMap<Long, T> byOffset, Predicate<T> old) {
        while (!byOffset.isEmpty() && old.test(byOffset.firstEntry().getValue())) {
            byOffset.pollFirstEntry();
        }
    }

    /** What it holds, for a check that it does not grow. */
    long size() {
        return events.size()
                + transactionEnds.size()
                + fetches.values().stream().mapToLong(Map::size).sum()
                + batches.values().stream().mapToLong(Map::size).sum();
    }
}
