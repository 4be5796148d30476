package bench.api.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import bench.api.Message;
import bench.api.Parser;
import bench.api.Probe;
import bench.api.ProbeHandle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The handle whose probes report over the link, the same for a local task and a remote executor.
 *
 * @param group which of the groups this job is, from 0
 * @param counting null if every message is to be timed
 * @param parses false if records are only counted, unread
 * @param stamps whether a sample also tells the time that its message carries
 * @param partitions of each topic
 */
public record LinkedProbes(
        LinkAddress address,
        String run,
        long processingNanos,
        long waitNanos,
        int group,
        int groups,
        @Nullable Counting counting,
        boolean parses,
        boolean stamps,
        int topics,
        int partitions)
        implements ProbeHandle {
    /** How every record of a run begins. */
    public static byte[] prefix(String run) {
        return ("{\"run\":\"" + run + "\"").getBytes(US_ASCII);
    }

    @Override
    public Probe open() {
        return new LinkedProbe(this, Uplink.to(address));
    }

    @Override
    public void whenAbandoned(Runnable action) {
        Uplink.to(address).whenClosed(action);
    }

    private static final class LinkedProbe implements Probe {
        private final Uplink uplink;
        private final byte[] prefix;
        private final long processingNanos;
        private final long waitNanos;
        private final int group;
        private final int groups;
        private final Counting.@Nullable Counter counter;
        private final boolean parses;
        private final boolean stamps;
        private final int topics;
        private final int partitions;

        LinkedProbe(LinkedProbes handle, Uplink uplink) {
            this.uplink = uplink;
            this.prefix = prefix(handle.run);
            this.processingNanos = handle.processingNanos;
            this.waitNanos = handle.waitNanos;
            this.group = handle.group;
            this.groups = handle.groups;
            this.counter = handle.counting == null ? null : uplink.counter(handle.counting);
            this.parses = handle.parses;
            this.stamps = handle.stamps;
            this.topics = handle.topics;
            this.partitions = handle.partitions;
        }

        @Override
        public void read(long seq, int partition, long offset, long appendMillis) {
            if (counter == null) {
                uplink.sample(
                        delivery(seq),
                        topics == 1 ? partition : topicOf(seq) * partitions + partition,
                        offset,
                        appendMillis,
                        WallClock.micros());
            } else {
                counter.count(partition, offset);
            }
        }

        /** The topics take turns, and a marker names its own. */
        private long topicOf(long seq) {
            return seq < 0 ? -1 - seq : seq % topics;
        }

        /** The number under which the coordinator knows this group's copy of a message or a marker. */
        private long delivery(long seq) {
            return seq < 0 ? -1 - group : seq * groups + group;
        }

        @Override
        public @Nullable Message receive(
                Parser parser, byte @Nullable [] value, int partition, long offset, long appendMillis) {
            Message message = null;
            if (parses) {
                if (value == null
                        || value.length < prefix.length
                        || !Arrays.equals(value, 0, prefix.length, prefix, 0, prefix.length)) {
                    return null;
                }
                try {
                    message = parser.parse(value);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            long seq = message == null ? 0 : message.seq();
            if (stamps && message != null) {
                long nowMicros = WallClock.micros();
                long partitionAndAge = Frame.Samples.withAge(partition, nowMicros - message.sent());
                uplink.sample(delivery(seq), partitionAndAge, offset, appendMillis, nowMicros);
            } else {
                read(seq, partition, offset, appendMillis);
            }
            if (seq >= 0) {
                work();
            }
            if (message == null || groups == 1) {
                return message;
            }
            return new Message(
                    message.run(),
                    delivery(seq),
                    message.sent(),
                    message.firstName(),
                    message.lastName(),
                    message.birthDate(),
                    message.text(),
                    message.document());
        }

        private void work() {
            if (processingNanos > 0) {
                long end = System.nanoTime() + processingNanos;
                while (System.nanoTime() - end < 0) {
                    Thread.onSpinWait();
                }
            }
            if (waitNanos > 0) {
                long end = System.nanoTime() + waitNanos;
                for (long left = waitNanos;
                        left > 0 && !Thread.currentThread().isInterrupted();
                        left = end - System.nanoTime()) {
                    LockSupport.parkNanos(left);
                }
            }
        }
    }
}
