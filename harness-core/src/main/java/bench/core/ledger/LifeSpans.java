package bench.core.ledger;

import static bench.core.ledger.Life.Field.ACK;
import static bench.core.ledger.Life.Field.APPEND_MILLIS;
import static bench.core.ledger.Life.Field.COMMIT;
import static bench.core.ledger.Life.Field.DUE;
import static bench.core.ledger.Life.Field.OUTPUT_MILLIS;
import static bench.core.ledger.Life.Field.READ;
import static bench.core.ledger.Life.Field.SEEN;
import static bench.core.ledger.Life.Field.SENT;

import bench.core.result.Span;

/** The definition of each span in terms of a message's instants. */
final class LifeSpans {
    private LifeSpans() {}

    /** Takes the samples. */
    interface Book {
        void add(Span span, int partition, int group, long micros);
    }

    static void record(Life life, long correctionMicros, Book book) {
        between(book, Span.COMMIT_READ, life, COMMIT, READ);
        between(book, Span.DUE_READ, life, DUE, READ);
        between(book, Span.SENT_READ, life, SENT, READ);
        if (life.group() == 0) {
            between(book, Span.DUE_SENT, life, DUE, SENT);
            between(book, Span.SENT_COMMIT, life, SENT, COMMIT);
            between(book, Span.SENT_ACK, life, SENT, ACK);
        }
        if (life.has(APPEND_MILLIS) && life.has(READ)) {
            book.add(
                    Span.APPEND_READ,
                    life.partition(),
                    life.group(),
                    millisSinceAppend(life, READ, correctionMicros) * 1000);
        }
        recordOutput(life, correctionMicros, book);
    }

    static void recordOutput(Life life, long correctionMicros, Book book) {
        between(book, Span.COMMIT_SEEN, life, COMMIT, SEEN);
        between(book, Span.DUE_SEEN, life, DUE, SEEN);
        between(book, Span.SENT_SEEN, life, SENT, SEEN);
        if (!life.has(APPEND_MILLIS)) {
            return;
        }
        if (life.has(SEEN)) {
            book.add(
                    Span.APPEND_SEEN,
                    life.partition(),
                    life.group(),
                    millisSinceAppend(life, SEEN, correctionMicros) * 1000);
        }
        if (life.has(OUTPUT_MILLIS)) {
            book.add(
                    Span.APPEND_OUTPUT,
                    life.partition(),
                    life.group(),
                    (life.get(OUTPUT_MILLIS) - life.get(APPEND_MILLIS)) * 1000);
        }
    }

    /** Whole milliseconds minus whole milliseconds, both on the broker's clock: anything finer would add half a tick. */
    static long millisSinceAppend(Life life, Life.Field end, long correctionMicros) {
        return Math.floorDiv(life.get(end) + correctionMicros, 1000) - life.get(APPEND_MILLIS);
    }

    private static void between(Book book, Span span, Life life, Life.Field start, Life.Field end) {
        if (life.has(start) && life.has(end)) {
            book.add(span, life.partition(), life.group(), life.get(end) - life.get(start));
        }
    }
}
