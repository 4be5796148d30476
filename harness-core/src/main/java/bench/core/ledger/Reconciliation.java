package bench.core.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the load workers had acknowledged, held against what the readers have read, lane by lane. */
public final class Reconciliation {
    /** One load worker's measured messages. */
    static final class Fate {
        long read;
        /** Not read, although a later one of their lane was. */
        long passedOver;

        long notReached;
        long duplicate;
    }

    final List<LoadLedger.Account> loads;
    final List<ReadLedger.Account> readers;
    final List<Fate> fates;
    final long[] readByPartition;
    private final boolean anyOrder;

    /** Takes the accounts of load workers that have stopped, in their order. */
    public Reconciliation(MergedLedger.Setup setup, List<LoadLedger.Account> loads, List<ReadLedger.Account> readers) {
        this.loads = loads;
        this.readers = readers;
        Numbering numbering = setup.numbering();
        anyOrder = setup.anyOrder();
        fates = Stream.generate(Fate::new).limit(loads.size()).toList();
        readByPartition = new long[numbering.partitions()];
        Map<Integer, List<Ranges.Range>> read = new HashMap<>();
        for (ReadLedger.Account reader : readers) {
            reader.read()
                    .forEach((lane, runs) -> read.computeIfAbsent(lane, first -> new ArrayList<>())
                            .addAll(runs));
            reader.duplicates().forEach((worker, count) -> fates.get(worker).duplicate += count);
        }
        loads.forEach(load -> load.acked()
                .forEach((lane, acked) -> readByPartition[numbering.partitionOf(lane)] +=
                        settle(fates.get(numbering.workerOf(lane)), acked, read.getOrDefault(lane, List.of()))));
    }

    /** Returns how many of the lane's messages were read. */
    private static long settle(Fate fate, List<Ranges.Range> acked, List<Ranges.Range> reads) {
        Ranges union = new Ranges();
        reads.forEach(run -> union.add(run.from(), run.to()));
        long reached = union.end();
        long read = 0;
        for (Ranges.Range run : acked) {
            long cut = Math.max(run.from(), Math.min(run.to(), reached));
            long passedOver = union.add(run.from(), cut);
            read += cut - run.from() - passedOver;
            fate.passedOver += passedOver;
            fate.notReached += run.to() - cut;
        }
        fate.read += read;
        fate.duplicate += reads.stream().mapToLong(run -> run.to() - run.from()).sum() - read;
        return read;
    }

    /** Whether the readers have had every message, or are at the end of every partition and will have no more. */
    public boolean reachedEnd() {
        boolean allRead = fates.stream().allMatch(fate -> fate.passedOver + fate.notReached == 0)
                && readers.stream().mapToLong(ReadLedger.Account::readInAll).sum()
                        >= loads.stream()
                                .mapToLong(LoadLedger.Account::ackedInAll)
                                .sum();
        Map<Integer, Long> written = highest(loads.stream().map(LoadLedger.Account::offsets));
        Map<Integer, Long> read = highest(readers.stream().map(ReadLedger.Account::offsets));
        return allRead
                || (!anyOrder
                        && written.values().stream().anyMatch(offset -> offset >= 0)
                        && written.entrySet().stream()
                                .allMatch(end -> read.getOrDefault(end.getKey(), -1L) >= end.getValue()));
    }

    private static Map<Integer, Long> highest(Stream<Map<Integer, Long>> offsets) {
        return offsets.flatMap(own -> own.entrySet().stream())
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Math::max));
    }
}
