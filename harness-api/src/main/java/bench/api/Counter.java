package bench.api;

/**
 * The state of one key, in all or in one window.
 *
 * @param seq that of the last event that it has counted
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Counter(String run, long seq, long count, byte[] ballast) {
    /** Takes {@link Job#stateBytes}. */
    public static Counter empty(int ballastBytes) {
        return new Counter("", -1, 0, Event.newBallast(ballastBytes));
    }

    public Counter plus(Event event) {
        return new Counter(event.run(), event.seq(), count + 1, ballast);
    }

    /** Takes the start of the window in event time, or 0 for a running count. */
    public Answer answer(long key, long window) {
        return new Answer(run, seq, key, window, count);
    }
}
