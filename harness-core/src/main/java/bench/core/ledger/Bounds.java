package bench.core.ledger;

/** The least and the most by which one clock is ahead of another. */
public record Bounds(long lowerMicros, long upperMicros) {
    public Bounds and(Bounds other) {
        return new Bounds(Math.max(lowerMicros, other.lowerMicros), Math.min(upperMicros, other.upperMicros));
    }

    /** As the other clock sees it. */
    public Bounds reversed() {
        return new Bounds(-upperMicros, -lowerMicros);
    }

    public Bounds minus(long micros) {
        return new Bounds(lowerMicros - micros, upperMicros - micros);
    }

    public boolean holds(long micros) {
        return lowerMicros <= micros && micros <= upperMicros;
    }

    public long middle() {
        return (lowerMicros + upperMicros) / 2;
    }

    /** The most by which this guess can be wrong. */
    public long errorOf(long micros) {
        return Math.max(Math.abs(micros - lowerMicros), Math.abs(upperMicros - micros));
    }
}
