package bench.core.explain;

import bench.core.ledger.Delivery;
import bench.core.ledger.Sighting;

/**
 * What the ledger knew of a measured message. An instant that it did not know is {@link Delivery#UNKNOWN}.
 *
 * @param end when its output was seen, or without outputs, when it was read
 */
record Input(
        long seq,
        int partition,
        long offset,
        long due,
        long sent,
        long appendMillis,
        long commit,
        long ack,
        long read,
        long end) {
    static Input of(Delivery delivery, Delivery.Field end) {
        return new Input(
                delivery.seq(),
                delivery.partition(),
                delivery.get(Delivery.Field.OFFSET),
                delivery.get(Delivery.Field.DUE),
                delivery.get(Delivery.Field.SENT),
                delivery.get(Delivery.Field.APPEND_MILLIS),
                delivery.get(Delivery.Field.COMMIT),
                delivery.get(Delivery.Field.ACK),
                delivery.get(Delivery.Field.READ),
                delivery.get(end));
    }

    /** The part of its way that ends in a topic of a chain. */
    Input until(Sighting via) {
        return new Input(
                seq, partition, offset, due, sent, appendMillis, commit, ack, read, Math.min(end, via.atMicros()));
    }

    /** The rest of its way. */
    Input from(Sighting via) {
        long atMicros = Math.min(end, via.atMicros());
        return new Input(
                seq, via.partition(), via.offset(), due, sent, atMicros / 1000, atMicros, Delivery.UNKNOWN, read, end);
    }
}
