package bench.core.spec;

/** How finely the measured time of each arm is cut. Finer slices cancel more noise, and longer ones are more like a run. */
public enum Slicing {
    /** Short enough that all arms meet the same bursts of the machine's noise. */
    SHORT(50_000, 0),
    /** The lead-in outlasts the 50 or 100 ms for which an idle framework waits between its polls. */
    LONG(300_000, 120_000),
    /** One slice, so that no stall can fall between two. The lead-in is for a job that queues more once its load has lasted. */
    UNBROKEN(50_000, 1_000_000);

    final long minSliceMicros;
    final long minLeadInMicros;

    Slicing(long minSliceMicros, long minLeadInMicros) {
        this.minSliceMicros = minSliceMicros;
        this.minLeadInMicros = minLeadInMicros;
    }

    public Slicing longer() {
        return this == SHORT ? LONG : UNBROKEN;
    }

    public Slicing atLeast(Slicing other) {
        return compareTo(other) < 0 ? other : this;
    }
}
