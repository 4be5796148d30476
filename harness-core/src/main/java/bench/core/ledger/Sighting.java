package bench.core.ledger;

/** Where and when our own reader found a record that a job wrote for a message. */
public record Sighting(long seq, String topic, int partition, long offset, long atMicros) {}
