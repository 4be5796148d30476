package bench.api.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import bench.api.Message;
import bench.api.Parser;
import bench.api.Probe;
import bench.api.ProbeHandle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The handle whose probes report over the link, the same for a local task and a remote executor. */
public record LinkedProbes(LinkAddress address, String run, long processingNanos) implements ProbeHandle {
    /** How every record of a run begins. */
    public static byte[] prefix(String run) {
        return ("{\"run\":\"" + run + "\"").getBytes(US_ASCII);
    }

    @Override
    public Probe open() {
        return new LinkedProbe(Uplink.to(address), prefix(run), processingNanos);
    }

    private static final class LinkedProbe implements Probe {
        private final Uplink uplink;
        private final byte[] prefix;
        private final long processingNanos;

        LinkedProbe(Uplink uplink, byte[] prefix, long processingNanos) {
            this.uplink = uplink;
            this.prefix = prefix;
            this.processingNanos = processingNanos;
        }

        @Override
        public void read(long seq, int partition, long offset, long appendMillis) {
            uplink.sample(seq, partition, offset, appendMillis, WallClock.micros());
        }

        @Override
        public @Nullable Message receive(
                Parser parser, byte @Nullable [] value, int partition, long offset, long appendMillis) {
            if (value == null
                    || value.length < prefix.length
                    || !Arrays.equals(value, 0, prefix.length, prefix, 0, prefix.length)) {
                return null;
            }
            Message message;
            try {
                message = parser.parse(value);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            read(message.seq(), partition, offset, appendMillis);
            if (processingNanos > 0 && message.seq() >= 0) {
                long end = System.nanoTime() + processingNanos;
                while (System.nanoTime() - end < 0) {
                    Thread.onSpinWait();
                }
            }
            return message;
        }
    }
}
