package bench.runner.subject;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Which partitions have answered a trial input that was made since some moment. */
public final class Markers {
    private final IntToLongFunction made;
    private final long[] firstFresh;
    private final long[] answered;
    private long answers;

    /** Takes how many trials have been made for a partition. */
    public Markers(int partitions, IntToLongFunction made) {
        this.made = made;
        this.firstFresh = new long[partitions];
        this.answered = new long[partitions];
    }

    /** Only the trials that are made from now on count. */
    public void begin() {
        Arrays.setAll(firstFresh, made);
    }

    /** Takes how many of the partition's trials came before this one. */
    public void answer(int partition, long count) {
        answers++;
        answered[partition] = Math.max(answered[partition], count + 1);
    }

    public Trials.Answered answered() {
        return new Trials.Answered(
                answers,
                (int) IntStream.range(0, answered.length)
                        .filter(partition -> answered[partition] > firstFresh[partition])
                        .count(),
                IntStream.range(0, answered.length)
                        .allMatch(partition -> answered[partition] >= made.applyAsLong(partition)));
    }
}
