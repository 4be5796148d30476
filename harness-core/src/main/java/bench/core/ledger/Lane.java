package bench.core.ledger;

import java.util.List;
import java.util.stream.Stream;

/** How far sending, reading and output have come in one partition, for one group. */
final class Lane {
    /** The partition's, which its lanes share. */
    final RisingLog commits;

    /** The time of each read, as its own level. */
    final RisingLog reads = new RisingLog();

    long lastSentSeq = -1;
    long highestSeenSeq = -1;

    /** When an output of this lane, with every older message accounted for, was first seen overtaken. */
    long outputOvertakenMicros = Life.UNKNOWN;

    /** One more than the highest that has been read. */
    private final RisingLog offsets = new RisingLog();

    private final RisingLog seqs = new RisingLog();

    private long highestAckedOffset = -1;
    private long doneOffset;
    private long nextDoneOffset;
    private long nextDoneMicros = Life.UNKNOWN;

    private Lane(RisingLog commits) {
        this.commits = commits;
    }

    /** In the order of {@link Life#lane}. */
    static List<Lane> of(int partitions, int groups) {
        return Stream.generate(RisingLog::new)
                .limit(partitions)
                .flatMap(commits -> Stream.generate(() -> new Lane(commits)).limit(groups))
                .toList();
    }

    void acked(long offset) {
        highestAckedOffset = Math.max(highestAckedOffset, offset);
    }

    void read(long seq, long offset, long atMicros) {
        reads.add(atMicros, atMicros);
        offsets.add(offset + 1, atMicros);
        seqs.add(seq + 1, atMicros);
    }

    /** Whether a later message has been read. With {@code acks=0} the offsets of unread messages are unknown, and {@code seq} stands in. */
    boolean hasPassedOver(Life life) {
        return life.has(Life.Field.OFFSET)
                ? offsets.hasPassed(life.get(Life.Field.OFFSET) + 1)
                : seqs.hasPassed(life.seq() + 1);
    }

    long passedOverAt(Life life) {
        return life.has(Life.Field.OFFSET)
                ? offsets.passedAt(life.get(Life.Field.OFFSET) + 1)
                : seqs.passedAt(life.seq() + 1);
    }

    boolean hasReadTheLast() {
        return highestAckedOffset < 0 ? seqs.hasPassed(lastSentSeq) : offsets.hasPassed(highestAckedOffset);
    }

    boolean knowsCommitsOfReads() {
        return commits.hasPassed(offsets.highest() - 1);
    }

    /**
     * Hears of each delivery as it is accounted for, in send order. The records before an offset were all sent before that
     * offset became known, so they are done once a message is that was sent later.
     */
    void booked(Life life, long forgetBeforeMicros) {
        commits.forgetBefore(forgetBeforeMicros);
        reads.forgetBefore(forgetBeforeMicros);
        offsets.forgetBefore(forgetBeforeMicros);
        seqs.forgetBefore(forgetBeforeMicros);
        if (life.has(Life.Field.OFFSET) && life.get(Life.Field.SENT) > nextDoneMicros) {
            doneOffset = Math.max(doneOffset, nextDoneOffset);
            nextDoneOffset = life.get(Life.Field.OFFSET);
            nextDoneMicros = life.get(life.has(Life.Field.ACK) ? Life.Field.ACK : Life.Field.READ);
        }
    }

    long doneOffset() {
        return doneOffset;
    }
}
