package bench.core.ledger;

/** A fault as it happened, in epoch microseconds. */
public record Strike(String kind, long atMicros, long untilMicros) {}
