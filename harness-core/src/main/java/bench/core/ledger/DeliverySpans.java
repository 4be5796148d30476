package bench.core.ledger;

import static bench.core.ledger.Delivery.Field.ACK;
import static bench.core.ledger.Delivery.Field.APPEND_MILLIS;
import static bench.core.ledger.Delivery.Field.COMMIT;
import static bench.core.ledger.Delivery.Field.DUE;
import static bench.core.ledger.Delivery.Field.OUTPUT_MILLIS;
import static bench.core.ledger.Delivery.Field.READ;
import static bench.core.ledger.Delivery.Field.SEEN;
import static bench.core.ledger.Delivery.Field.SENT;

import bench.core.result.Span;

/** The definition of each span in terms of a message's instants. */
public final class DeliverySpans {
    private DeliverySpans() {}

    /** Takes the samples. */
    public interface Book {
        void add(Span span, int partition, int group, long micros);
    }

    static void record(Delivery delivery, long correctionMicros, Book book) {
        between(book, Span.COMMIT_READ, delivery, COMMIT, READ);
        between(book, Span.DUE_READ, delivery, DUE, READ);
        between(book, Span.SENT_READ, delivery, SENT, READ);
        if (delivery.group() == 0) {
            between(book, Span.DUE_SENT, delivery, DUE, SENT);
            between(book, Span.SENT_COMMIT, delivery, SENT, COMMIT);
            between(book, Span.SENT_ACK, delivery, SENT, ACK);
        }
        sinceAppend(book, Span.APPEND_READ, delivery, READ, correctionMicros);
        if (!delivery.deadLettered()) {
            recordOutput(delivery, correctionMicros, book);
        }
    }

    public static void recordOutput(Delivery delivery, long correctionMicros, Book book) {
        between(book, Span.COMMIT_SEEN, delivery, COMMIT, SEEN);
        between(book, Span.DUE_SEEN, delivery, DUE, SEEN);
        between(book, Span.SENT_SEEN, delivery, SENT, SEEN);
        sinceAppend(book, Span.APPEND_SEEN, delivery, SEEN, correctionMicros);
        if (delivery.has(APPEND_MILLIS) && delivery.has(OUTPUT_MILLIS)) {
            long millis = delivery.get(OUTPUT_MILLIS) - delivery.get(APPEND_MILLIS);
            book.add(Span.APPEND_OUTPUT, delivery.partition(), delivery.group(), millis * 1000);
        }
    }

    /** Whole milliseconds minus whole milliseconds, both on the broker's clock: anything finer would add half a tick. */
    static long millisSinceAppend(Delivery delivery, Delivery.Field end, long correctionMicros) {
        return Math.floorDiv(delivery.get(end) + correctionMicros, 1000) - delivery.get(APPEND_MILLIS);
    }

    private static void between(Book book, Span span, Delivery delivery, Delivery.Field start, Delivery.Field end) {
        if (delivery.has(start) && delivery.has(end)) {
            book.add(span, delivery.partition(), delivery.group(), delivery.get(end) - delivery.get(start));
        }
    }

    private static void sinceAppend(
            Book book, Span span, Delivery delivery, Delivery.Field end, long correctionMicros) {
        if (delivery.has(APPEND_MILLIS) && delivery.has(end)) {
            long millis = millisSinceAppend(delivery, end, correctionMicros);
            book.add(span, delivery.partition(), delivery.group(), millis * 1000);
        }
    }
}
