package bench.kstreams;

import static java.nio.charset.StandardCharsets.US_ASCII;

import bench.api.Counter;
import bench.api.Event;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** A compact form for what goes into stores and through shuffles, so that its size is about the one that was asked for. */
final class StateSerdes {
    static final Serde<Event> EVENT = of(
            event -> start(event.run(), event.ballast(), 28)
                    .putLong(event.seq())
                    .putLong(event.key())
                    .putLong(event.time())
                    .putInt(event.sides())
                    .put(event.ballast()),
            bytes -> new Event(
                    run(bytes),
                    bytes.getLong(),
                    bytes.getLong(),
                    bytes.getLong(),
                    bytes.getInt(),
                    take(bytes, bytes.remaining())));
    static final Serde<Counter> COUNTER = of(
            counter -> start(counter.run(), counter.ballast(), 16)
                    .putLong(counter.seq())
                    .putLong(counter.count())
                    .put(counter.ballast()),
            bytes -> new Counter(run(bytes), bytes.getLong(), bytes.getLong(), take(bytes, bytes.remaining())));

    private StateSerdes() {}

    @SuppressWarnings("ByteBufferBackingArray") // Each buffer is allocated to its exact size.
    private static <T> Serde<T> of(Function<T, ByteBuffer> write, Function<ByteBuffer, T> read) {
        return Serdes.serdeFrom(
                (topic, value) -> value == null ? null : write.apply(value).array(),
                (topic, bytes) -> bytes == null ? null : read.apply(ByteBuffer.wrap(bytes)));
    }

    private static ByteBuffer start(String run, byte[] ballast, int fieldBytes) {
        return ByteBuffer.allocate(1 + run.length() + fieldBytes + ballast.length)
                .put((byte) run.length())
                .put(run.getBytes(US_ASCII));
    }

    private static String run(ByteBuffer bytes) {
        return new String(take(bytes, bytes.get()), US_ASCII);
    }

    private static byte[] take(ByteBuffer bytes, int length) {
        byte[] taken = new byte[length];
        bytes.get(taken);
        return taken;
    }
}
