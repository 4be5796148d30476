package bench.runner.subject;

import java.util.Optional;

/** Inputs that are not measured, whose answers show that a subject is at work on each partition. Whoever sends the load sends them. */
public interface Trials {
    /**
     * What the answers have shown.
     *
     * @param answers to any trial so far
     * @param partitions those that have answered a trial since the last {@link #send}
     * @param workedOff whether the last trial of every partition has been answered
     */
    record Answered(long answers, int partitions, boolean workedOff) {}

    /**
     * How answers were wrong.
     *
     * @param hopeless whether they are sure to be the job's own, so that there is no point in waiting for right ones
     */
    record Mismatch(String why, boolean hopeless) {}

    /** To every partition, again and again. */
    void send();

    /** Returns once no more are being sent. */
    void stop();

    /** Has them come at this rate until they stop, to fill the batch of a job that flushes by count. */
    default void hurry(long perSecond) {}

    Answered answered();

    default Optional<Mismatch> mismatch() {
        return Optional.empty();
    }
}
