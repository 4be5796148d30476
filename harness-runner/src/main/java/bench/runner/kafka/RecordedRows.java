package bench.runner.kafka;

import bench.core.Text;
import bench.core.result.Finding;
import bench.core.value.Recording;
import bench.runner.process.RunFailure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The records of a recording as they are seen, and their times within it. */
final class RecordedRows {
    /** A record is seen a little after its timestamp, and the clocks differ. */
    private static final long MARGIN_MICROS = 5_000_000;

    /** The row has the time at which it was seen, which is so long after its timestamp. */
    private record Seen(Recording.Row row, long delayMicros) {
        boolean dated() {
            return Math.abs(delayMicros) < MARGIN_MICROS;
        }
    }

    private final TopicRecorder.Request request;
    private final List<Seen> seen = new ArrayList<>();
    private long bytes;
    private volatile boolean full;

    RecordedRows(TopicRecorder.Request request) {
        this.request = request;
    }

    boolean isFull() {
        return full;
    }

    synchronized void add(Iterable<ConsumerRecord<byte[], byte[]>> records, long seenMicros) {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Recording.Row row = new Recording.Row(
                    seenMicros,
                    record.partition(),
                    record.key(),
                    record.serializedValueSize(),
                    request.payloads() ? record.value() : null,
                    request.payloads()
                            ? Stream.of(record.headers().toArray())
                                    .map(header -> new Recording.Header(header.key(), header.value()))
                                    .toList()
                            : null);
            full |= seen.size() == Recording.MAX_ROWS || bytes + row.bytes() > Recording.MAX_BYTES;
            if (!full) {
                bytes += row.bytes();
                seen.add(new Seen(row, request.byTimestamp() ? seenMicros - record.timestamp() * 1000 : 0));
            }
        }
    }

    /** Takes the times between which it was recorded, and whether the reader was behind meanwhile. */
    synchronized Recording finish(int partitions, long fromMicros, long toMicros, boolean wasBehind) {
        long[] delays = seen.stream()
                .filter(Seen::dated)
                .mapToLong(Seen::delayMicros)
                .sorted()
                .toArray();
        long misdated = seen.size() - (long) delays.length;
        if (seen.isEmpty()) {
            throw new RunFailure(
                    Finding.Kind.FAILED,
                    "No record came to " + request.topic()
                            + " while it was recorded, so no file is saved. Raise --duration.");
        } else if (wasBehind && (!request.byTimestamp() || misdated > seen.size() / 100)) {
            throw tooSlow(request);
        } else if (misdated > seen.size() / 100) {
            throw new RunFailure(
                    Finding.Kind.FAILED,
                    Text.count(misdated) + " of " + Text.count(seen.size())
                            + " records had a timestamp over 5 s from when they were seen, so those do not say when they arrived. Give --time arrival, and record near the brokers.");
        }
        // What even the quick records took is the difference of the clocks, and no part of the pattern.
        long offsetMicros = delays[delays.length / 100];
        List<Recording.Row> rows = seen.stream()
                .map(own -> placed(own, offsetMicros, fromMicros))
                .sorted(Comparator.comparingLong(Recording.Row::micros))
                .toList();
        // Of the time after the last record, nothing is known if there may have been more.
        long length = Math.max(rows.get(rows.size() - 1).micros() + 1, full || wasBehind ? 0 : toMicros - fromMicros);
        return new Recording(request.file(), partitions, length, request.payloads(), rows);
    }

    /** One that is dated before the start keeps the time at which it was seen, or all of those would come at once. */
    private static Recording.Row placed(Seen seen, long offsetMicros, long fromMicros) {
        Recording.Row row = seen.row();
        long seenMicros = Math.max(0, row.micros() - fromMicros);
        long datedMicros = seenMicros - Math.max(0, seen.delayMicros() - offsetMicros);
        return new Recording.Row(
                seen.dated() && datedMicros >= 0 ? datedMicros : seenMicros,
                row.partition(),
                row.key(),
                row.size(),
                row.value(),
                row.headers());
    }

    static RunFailure tooSlow(TopicRecorder.Request request) {
        return new RunFailure(
                Finding.Kind.FAILED,
                "bench could not read " + request.topic()
                        + " as fast as it was written, so a recording would have the wrong rate, and no file is saved. Record near the brokers.");
    }
}
