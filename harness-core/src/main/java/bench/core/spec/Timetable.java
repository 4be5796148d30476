package bench.core.spec;

import bench.core.result.Phase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Whose turn it is when: each arm's measured time, cut into slices and shuffled among those of the others. */
public final class Timetable {

    private static final long MAX_SLICE_MICROS = 20_000_000;

    /**
     * One arm's share.
     *
     * @param latencyMicros how long it takes with most messages, from their send to the end of the job
     */
    public record ArmLoad(Load load, int partitions, long measuredMicros, long latencyMicros, Slicing slicing) {
        /** Long against the arm's latency, so that one which works in batches fills many in each slice. */
        public long sliceMicros() {
            return slicing == Slicing.UNBROKEN
                    ? Math.max(whole(measuredMicros), 2 * shortestMicros())
                    : shortestMicros();
        }

        private long shortestMicros() {
            return whole(Math.max(
                    Math.min(MAX_SLICE_MICROS, Math.max(slicing.minSliceMicros, 10 * latencyMicros)),
                    4 * turnMicros()));
        }

        private long leadInMicros() {
            return whole(Math.max(Math.max(shortestMicros() / 4, slicing.minLeadInMicros), turnMicros()));
        }

        /** Some engines hold a record until its partition's next one comes. */
        private long coolDownMicros() {
            return whole(Math.min(MAX_SLICE_MICROS / 4, latencyMicros) + 2 * turnMicros());
        }

        private long slices() {
            return slicing == Slicing.UNBROKEN ? 1 : Math.max(2, (measuredMicros + sliceMicros() - 1) / sliceMicros());
        }

        /** In which every partition gets a message. */
        private long turnMicros() {
            return load.rate().scheduled()
                    ? partitions * 1_000_000L / load.rate().perSecond()
                    : 1000;
        }

        /** Rounded up to the time of a whole number of messages, so that slices keep the rate. */
        private long whole(long micros) {
            double perMicro = load.rate().perSecond() / 1e6;
            return load.rate().scheduled() ? (long) (Math.ceil(micros * perMicro - 1e-9) / perMicro) : micros;
        }
    }

    private record Slice(int arm, double place) {}

    private Timetable() {}

    /** The loads of each arm. Arms with slices of one length each have a turn before any has its next. */
    public static List<List<Load>> of(List<ArmLoad> shares, Phase phase, long startMicros, Random random) {
        List<Slice> turns = new ArrayList<>();
        List<List<Load>> loads = new ArrayList<>();
        for (ArmLoad share : shares) {
            for (long slice = 0; slice < share.slices(); slice++) {
                turns.add(new Slice(loads.size(), (slice + random.nextDouble()) / share.slices()));
            }
            loads.add(new ArrayList<>());
        }
        turns.sort(Comparator.comparingDouble(Slice::place));
        long atMicros = startMicros;
        for (Slice turn : turns) {
            ArmLoad share = shares.get(turn.arm());
            long from = atMicros + share.leadInMicros();
            long to = from + share.sliceMicros();
            long end = to + share.coolDownMicros();
            loads.get(turn.arm())
                    .addAll(List.of(
                            share.load().timed(Phase.FILLER, atMicros, from),
                            share.load().timed(phase, from, to),
                            share.load().timed(Phase.FILLER, to, end)));
            // The next arm waits until this one is done with its last message.
            atMicros = end + Math.min(MAX_SLICE_MICROS / 4, share.latencyMicros());
        }
        return loads;
    }
}
