package bench.core.ledger;

import java.util.List;

/** For an engine, which reads each partition in order and tells of every read. */
final class ByOffset implements Completion {
    /** A message that the engine passed over this long ago is missing, and no longer holds up the others. */
    private static final long GIVE_UP_MICROS = 30_000_000;

    private final List<PartitionProgress> partitions;

    ByOffset(List<PartitionProgress> partitions) {
        this.partitions = partitions;
    }

    @Override
    public boolean passedOver(Life life) {
        return partitions.get(life.partition()).hasPassedOver(life);
    }

    @Override
    public boolean lostAtTheEnd(Life life) {
        return passedOver(life);
    }

    @Override
    public boolean givenUp(Life life, long nowMicros) {
        PartitionProgress partition = partitions.get(life.partition());
        boolean read = life.has(Life.Field.READ);
        if (read ? partition.highestSeenSeq < life.seq() : !passedOver(life)) {
            return false;
        }
        if (partition.passedOverAtMicros < life.get(read ? Life.Field.READ : Life.Field.SENT)) {
            partition.passedOverAtMicros = nowMicros;
        }
        return nowMicros - partition.passedOverAtMicros > GIVE_UP_MICROS;
    }

    @Override
    public boolean caughtUp(long open) {
        return partitions.stream().allMatch(PartitionProgress::caughtUp);
    }

    @Override
    public boolean readsToTheEnd() {
        return true;
    }
}
