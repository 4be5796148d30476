package bench.core.ledger.distributed;

import bench.core.ledger.Bounds;
import bench.core.ledger.ClockBounds;
import bench.core.ledger.Delivery;
import bench.core.ledger.InFlight;
import bench.core.ledger.SendBook;
import bench.core.result.Phase;
import bench.core.result.Span;
import bench.core.summary.Count;
import bench.core.summary.SendTimes;
import bench.core.summary.Tally;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A load worker's own ledger. It holds a message only until its ack. */
public final class LoadLedger implements SendBook {

    /**
     * Its part in the last measured step.
     *
     * @param ackedInAll in every step so far
     * @param acked the places of the step's messages, by lane
     * @param offsets the highest that it was given, by partition
     * @param broker how far the broker's clock is ahead
     */
    public record Account(
            long ackedInAll,
            Map<Integer, List<Ranges.Range>> acked,
            Map<Integer, Long> offsets,
            SendTimes times,
            @Nullable Bounds broker) {}

    private final Numbering numbering;
    private final boolean appendTimes;

    /** For the readers' ranges to be held against. */
    private final boolean keepsPlaces;

    private final OpenSeconds openSeconds;
    private final InFlight inFlight = new InFlight(1);
    private final Ranges[] acked;
    private final long[] offsets;
    private final int worker;
    private ClockBounds clock = new ClockBounds();
    private long ackedInAll;
    private long answered;

    private long lagMicros;

    private SendTimes.Meter measured = new SendTimes.Meter();

    private long cooledDownAtMicros;

    /** The messages of the latest measured step, without the end. */
    private long measuredFrom;

    private long measuredTo;
    private long sends;

    public LoadLedger(MergedLedger.Setup setup, int worker, OpenSeconds openSeconds) {
        this.numbering = setup.numbering();
        this.worker = worker;
        this.appendTimes = setup.appendTimes();
        this.keepsPlaces = !setup.headline().endsAtOutput();
        this.openSeconds = openSeconds;
        this.acked = Stream.generate(Ranges::new).limit(numbering.partitions()).toArray(Ranges[]::new);
        this.offsets = new long[numbering.partitions()];
        Arrays.fill(offsets, -1);
    }

    /** A worker that is far behind may never come to the measured load, and must not give the account of the one before. */
    public void expectMeasurement() {
        Arrays.setAll(acked, partition -> new Ranges());
        measured = new SendTimes.Meter();
        clock = new ClockBounds();
    }

    @Override
    public void beginStep(Phase phase, long startMicros) {
        measuredFrom = phase == Phase.MEASURE ? sends : measuredFrom;
        measuredTo = phase == Phase.MEASURE ? Long.MAX_VALUE : Math.min(measuredTo, sends);
        cooledDownAtMicros = phase == Phase.COOLDOWN ? startMicros : cooledDownAtMicros;
    }

    boolean isMeasured(long seq) {
        return measuredFrom <= seq && seq < measuredTo;
    }

    /** Where reads are followed, the note is the message's {@link Numbering number}. */
    @Override
    public void sent(long seq, int partition, long dueMicros, long sentMicros, long number) {
        sends++;
        Delivery delivery = inFlight.add();
        delivery.set(Delivery.Field.PARTITION, partition);
        delivery.set(Delivery.Field.SENT, sentMicros);
        delivery.set(Delivery.Field.ANSWER, number);
        Tally second = openSeconds.at(sentMicros, isMeasured(seq));
        second.add(Count.SENT, 1);
        if (dueMicros != Delivery.UNKNOWN) {
            lagMicros = sentMicros - dueMicros;
            second.record(Span.DUE_SENT, lagMicros);
        }
        if (isMeasured(seq)) {
            measured.sent(dueMicros, sentMicros);
        }
    }

    @Override
    public void acked(long seq, long offset, long appendMillis, long ackMicros) {
        Delivery delivery = inFlight.get(seq);

        Tally second = openSeconds.at(ackMicros, isMeasured(seq));
        second.add(Count.ACKED, 1);
        ackedInAll++;
        if (isMeasured(seq)) {
            measured.acked(ackMicros);
            if (keepsPlaces) {
                acked[delivery.partition()].add(numbering.placeOf(delivery.get(Delivery.Field.ANSWER)));
            }
        }
        if (offset >= 0) {
            second.record(Span.SENT_ACK, ackMicros - delivery.get(Delivery.Field.SENT));
            offsets[delivery.partition()] = Math.max(offsets[delivery.partition()], offset);
            if (appendTimes) {
                clock.observe(delivery.get(Delivery.Field.SENT), appendMillis, ackMicros);
            }
        }
        settle(delivery, Delivery.ACKED);
    }

    @Override
    public void failed(long seq) {
        Delivery delivery = inFlight.get(seq);
        openSeconds.at(delivery.get(Delivery.Field.SENT), isMeasured(seq)).add(Count.FAILED, 1);
        settle(delivery, Delivery.FAILED);
    }

    private void settle(Delivery delivery, long outcome) {
        answered++;
        delivery.set(Delivery.Field.OUTCOME, outcome);
        while (inFlight.size() > 0 && inFlight.oldest().has(Delivery.Field.OUTCOME)) {
            inFlight.removeOldest();
        }
    }

    public long answered() {
        return answered;
    }

    public boolean awaitsAcks() {
        return inFlight.size() > 0;
    }

    /** How late the last send was. */
    public long lagMicros() {
        return lagMicros;
    }

    /** When the latest cool-down began, and so the measured step before it had ended. */
    public long cooledDownAtMicros() {
        return cooledDownAtMicros;
    }

    public Account account() {
        Map<Integer, List<Ranges.Range>> lanes = new TreeMap<>();
        Map<Integer, Long> highest = new TreeMap<>();
        for (int partition = 0; keepsPlaces && partition < acked.length; partition++) {
            lanes.put(numbering.lane(worker, partition), acked[partition].runs());
            highest.put(partition, offsets[partition]);
        }
        return new Account(
                ackedInAll, lanes, highest, measured.times(), clock.bounds().orElse(null));
    }
}
