package bench.core.verdict;

/** Notices when the wall clock steps, by comparing it with the monotonic clock. */
public final class ClockWatch {
    /** Two readings further apart than this were interrupted, and prove nothing. */
    private static final long MAX_GAP_NANOS = 100_000;

    private static final long MIN_STEP_MICROS = 1_000;

    private boolean anchored;
    private long differenceMicros;
    private long largestStepMicros;

    /** Takes a reading of the wall clock, made between two of the monotonic one. */
    public void observe(long nanosBefore, long wallMicros, long nanosAfter) {
        if (nanosAfter - nanosBefore > MAX_GAP_NANOS) {
            return;
        }
        long difference = wallMicros - nanosBefore / 1000;
        long step = difference - differenceMicros;
        if (anchored && Math.abs(step) > Math.max(MIN_STEP_MICROS, Math.abs(largestStepMicros))) {
            largestStepMicros = step;
        }
        anchored = true;
        differenceMicros = difference;
    }

    public void forgetSteps() {
        largestStepMicros = 0;
    }

    /** Zero if there was none. */
    public long largestStepMicros() {
        return largestStepMicros;
    }
}
