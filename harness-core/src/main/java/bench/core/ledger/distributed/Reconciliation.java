package bench.core.ledger.distributed;

import bench.core.ledger.ClockBounds;
import bench.core.result.Details;
import bench.core.summary.Count;
import bench.core.summary.Summary;
import bench.core.summary.Tally;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the load workers had acknowledged, held against what the readers have read, lane by lane. */
public final class Reconciliation implements Settlement {
    private final List<LoadLedger.Account> loads;
    private final List<ReadLedger.Account> readers;
    private final List<Tally> byWorker;

    private final long[] readByPartition;
    private final boolean reachedEnd;

    /** Takes the accounts of load workers that have stopped, in their order. */
    public Reconciliation(MergedLedger.Setup setup, List<LoadLedger.Account> loads, List<ReadLedger.Account> readers) {
        this.loads = loads;
        this.readers = readers;
        Numbering numbering = setup.numbering();

        byWorker = Stream.generate(Tally::new).limit(loads.size()).toList();
        readByPartition = new long[numbering.partitions()];
        Map<Integer, List<Ranges.Range>> read = new HashMap<>();
        for (ReadLedger.Account reader : readers) {
            reader.read()
                    .forEach((lane, runs) -> read.computeIfAbsent(lane, first -> new ArrayList<>())
                            .addAll(runs));
            reader.duplicates().forEach((worker, count) -> byWorker.get(worker).add(Count.DUPLICATE, count));
        }
        loads.forEach(load -> load.acked()
                .forEach((lane, acked) -> readByPartition[numbering.partitionOf(lane)] +=
                        settle(byWorker.get(numbering.workerOf(lane)), acked, read.getOrDefault(lane, List.of()))));
        reachedEnd = atTheEnd(setup.anyOrder());
        // At the end all that is not read is lost. Before it, only a lane that is written and read in order can tell.
        if (reachedEnd) {
            recount(Count.UNREAD, Count.MISSING);
        } else if (!setup.oneProducer() || setup.anyOrder()) {
            recount(Count.MISSING, Count.UNREAD);
        }
    }

    private void recount(Count from, Count to) {
        for (Tally worker : byWorker) {
            worker.add(to, worker.get(from));
            worker.add(from, -worker.get(from));
        }
    }

    /** Returns how many of the lane's messages were read. One that a later one has passed counts as missing for now. */
    private static long settle(Tally worker, List<Ranges.Range> acked, List<Ranges.Range> reads) {
        Ranges union = new Ranges();
        reads.forEach(run -> union.add(run.from(), run.to()));
        long reached = union.end();
        long read = 0;
        for (Ranges.Range run : acked) {
            long cut = Math.max(run.from(), Math.min(run.to(), reached));
            long passedOver = union.add(run.from(), cut);
            read += cut - run.from() - passedOver;
            worker.add(Count.MISSING, passedOver);
            worker.add(Count.UNREAD, run.to() - cut);
        }
        worker.add(Count.READ, read);
        worker.add(
                Count.DUPLICATE,
                reads.stream().mapToLong(run -> run.to() - run.from()).sum() - read);
        return read;
    }

    /** Whether the readers have had every message, or are at the end of every partition and will have no more. */
    public boolean reachedEnd() {
        return reachedEnd;
    }

    private boolean atTheEnd(boolean anyOrder) {
        boolean allRead = byWorker.stream()
                        .allMatch(worker -> worker.get(Count.MISSING) + worker.get(Count.UNREAD) == 0)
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

    @Override
    public List<LoadLedger.Account> loads() {
        return loads;
    }

    @Override
    public List<Tally> byWorker() {
        return byWorker;
    }

    @Override
    public void addTo(Summary summary) {
        loads.forEach(load -> summary.senders.add(load.times()));
        for (ReadLedger.Account reader : readers) {
            summary.add(reader.summary());
            summary.total.add(Count.REORDERED, reader.reordered());
        }
        IntStream.range(0, readByPartition.length)
                .forEach(partition -> summary.partition(partition).add(Count.READ, readByPartition[partition]));
    }

    @Override
    public Optional<Details.BrokerClock> brokerClock(long correctionMicros) {
        ClockBounds broker = new ClockBounds();
        loads.stream().flatMap(load -> Stream.ofNullable(load.broker())).forEach(broker::add);
        return broker.describe(correctionMicros);
    }
}
