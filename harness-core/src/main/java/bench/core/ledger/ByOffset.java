package bench.core.ledger;

import java.util.List;

/**
 * For an engine, which tells of every read. While it has kept to the order of offsets, what it passed over is lost. Once
 * it has not, or if its readers share partitions, every message is waited for.
 */
final class ByOffset implements Completion {
    /** A message that the engine passed over this long ago is missing, and no longer holds up the others. */
    private static final long GIVE_UP_MICROS = 30_000_000;

    /** A share group hands a record to another reader when its lock ends, after 30 s by default. */
    private static final long ANY_ORDER_GIVE_UP_MICROS = 60_000_000;

    private final List<Lane> lanes;
    private final long outageMicros;
    private boolean anyOrder;

    ByOffset(List<Lane> lanes, boolean anyOrder, long outageMicros) {
        this.outageMicros = outageMicros;
        this.lanes = lanes;
        this.anyOrder = anyOrder;
    }

    @Override
    public void cameOutOfOrder() {
        anyOrder = true;
    }

    @Override
    public boolean cameLate(long atMicros) {
        return anyOrder;
    }

    @Override
    public boolean passedOver(Life life) {
        return lanes.get(life.lane()).hasPassedOver(life);
    }

    @Override
    public boolean lostAtTheEnd(Life life) {
        return !anyOrder && passedOver(life);
    }

    @Override
    public boolean givenUp(Life life, long nowMicros) {
        Lane lane = lanes.get(life.lane());
        long longAgo = nowMicros - Math.max(outageMicros, anyOrder ? ANY_ORDER_GIVE_UP_MICROS : GIVE_UP_MICROS);
        if (!life.has(Life.Field.READ)) {
            return lane.hasPassedOver(life) && lane.passedOverAt(life) < longAgo;
        } else if (lane.highestSeenSeq < life.seq()) {
            return false;
        } else if (lane.outputOvertakenMicros < life.get(Life.Field.READ)) {
            lane.outputOvertakenMicros = nowMicros;
        }
        return lane.outputOvertakenMicros < longAgo;
    }

    @Override
    public boolean caughtUp(long open) {
        return anyOrder ? open == 0 : hasReadTheLast();
    }

    /** Past the last offsets, silence means that the stragglers are lost, and no hang. */
    @Override
    public boolean readsToTheEnd() {
        return !hasReadTheLast();
    }

    private boolean hasReadTheLast() {
        return lanes.stream().allMatch(Lane::hasReadTheLast);
    }
}
