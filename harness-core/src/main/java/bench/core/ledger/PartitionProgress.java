package bench.core.ledger;

/** How far sending, reading and output have come in one partition. */
final class PartitionProgress {
    final RisingLog commits = new RisingLog();
    /** The time of each read, as its own level. */
    final RisingLog reads = new RisingLog();

    long lastSentSeq = -1;
    long highestReadSeq = -1;
    long highestSeenSeq = -1;
    long highestAckedOffset = -1;
    long highestReadOffset = -1;

    /** When a message of this partition, with every older one accounted for, was first seen passed over. */
    long passedOverAtMicros = Life.UNKNOWN;

    /** With {@code acks=0} the offsets of unread messages are unknown, and {@code seq} stands in. */
    boolean hasPassedOver(Life life) {
        return life.has(Life.Field.OFFSET)
                ? highestReadOffset > life.get(Life.Field.OFFSET)
                : highestReadSeq > life.seq();
    }

    boolean caughtUp() {
        return highestAckedOffset < 0 ? highestReadSeq >= lastSentSeq : highestReadOffset >= highestAckedOffset;
    }
}
