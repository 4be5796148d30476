package bench.core.value;

import java.time.Duration;

/** A recording at a speed. After its end it begins again. */
public record Replay(Recording recording, double speed) {
    /** The mean, as a whole number. */
    public long perSecond() {
        return Math.max(1, Math.min(Rate.LIMIT_PER_SECOND, Math.round(recording.perSecond() * speed)));
    }

    /** The same, sped up or slowed down to another mean. */
    public Replay at(long otherPerSecond) {
        return otherPerSecond == perSecond() ? this : new Replay(recording, otherPerSecond / recording.perSecond());
    }

    public Recording.Row row(long index) {
        return recording.rows().get((int) (index % recording.rows().size()));
    }

    /** When a message is due, from the start. */
    public long microsAt(long index) {
        long passes = index / recording.rows().size();
        return (long) ((passes * (double) recording.micros() + row(index).micros()) / speed);
    }

    /** How many are due in a time from the start. */
    public long messagesIn(long micros) {
        double recorded = micros * speed;
        long passes = (long) (recorded / recording.micros());
        double rest = recorded - passes * (double) recording.micros();
        return passes * recording.rows().size()
                + recording.rows().stream().filter(row -> row.micros() < rest).count();
    }

    public Duration length() {
        return Duration.ofMillis((long) Math.ceil(recording.micros() / speed / 1000));
    }
}
