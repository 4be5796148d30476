package bench.core.ledger.distributed;

import java.util.SplittableRandom;

/**
 * How load workers number their messages, so that whoever reads a partition sees unbroken runs. A <i>lane</i> is one
 * worker's messages to one partition. A number holds the lane, whether the message is measured, and its place among the lane's like ones.
 */
public record Numbering(int workers, int partitions) {
    int lanes() {
        return workers * partitions;
    }

    public int lane(int worker, int partition) {
        return partition * workers + worker;
    }

    public long number(int lane, boolean measured, long place) {
        return (place * lanes() + lane) * 2 + (measured ? 1 : 0);
    }

    static boolean measured(long number) {
        return number % 2 == 1;
    }

    int laneOf(long number) {
        return (int) (number / 2 % lanes());
    }

    long placeOf(long number) {
        return number / 2 / lanes();
    }

    int workerOf(int lane) {
        return lane % workers;
    }

    int partitionOf(int lane) {
        return lane / workers;
    }

    /** Where outputs are followed, the workers take the numbers in turn, so that an output names the sender of its input. */
    public long inTurn(int worker, long seq) {
        return seq * workers + (worker + firstOfTurn(seq)) % workers;
    }

    public int senderOf(long inTurn) {
        return Math.floorMod(inTurn - firstOfTurn(seqOf(inTurn)), workers);
    }

    /** A number chooses its payload. In a fixed order, a worker might send only those that a filter drops. */
    private int firstOfTurn(long seq) {
        return new SplittableRandom(seq).nextInt(workers);
    }

    /** Its place among its sender's messages. */
    public long seqOf(long inTurn) {
        return inTurn / workers;
    }
}
