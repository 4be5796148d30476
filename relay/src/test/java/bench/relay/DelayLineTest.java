package bench.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import bench.core.Clock;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** On a clock that stands still until the line's own thread pauses, so that each time is exact. */
class DelayLineTest {
    private final AtomicLong nanos = new AtomicLong();
    private final CountDownLatch written = new CountDownLatch(1);
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final List<Long> millis = new ArrayList<>();
    private long cutUntilMillis;

    private Link link(long rttMillis, long jitterMillis, long bitsPerSecond) {
        return new Link(
                "l",
                Duration.ofMillis(rttMillis),
                Duration.ofMillis(jitterMillis),
                new Link.Interface(bitsPerSecond),
                false);
    }

    private void pause(long length) {
        try {
            written.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        nanos.addAndGet(length);
    }

    /** All at one instant. */
    private void send(Link link, byte[]... writes) throws IOException {
        OutputStream far = new OutputStream() {
            @Override
            public void write(int one) {
                bytes.write(one);
            }

            @Override
            public void write(byte[] all, int from, int count) {
                bytes.write(all, from, count);
                millis.add(Math.round(nanos.get() / 1e6));
            }
        };
        DelayLine.Trouble trouble = new DelayLine.Trouble() {
            @Override
            public boolean cut() {
                return nanos.get() < cutUntilMillis * 1_000_000;
            }

            @Override
            public long extraRoundTripNanos() {
                return 0;
            }
        };
        try (DelayLine line =
                new DelayLine(far, link, Link.TO_BROKER, trouble, new Clock(() -> 0, nanos::get, this::pause))) {
            for (byte[] write : writes) {
                line.write(write);
            }
            written.countDown();
        }
    }

    @Test
    void writesOverlapSoThatDelayCostsNoThroughput() throws IOException {
        Link link = link(20, 0, 0);

        send(link, new byte[10], new byte[10], new byte[10]);

        assertThat(millis).containsExactly(10L, 10L, 10L);
        assertThat(link.account().bytes()).isEqualTo(30);
        assertThat(link.account().roundTripMillis()).isCloseTo(10, within(0.1));
    }

    @Test
    void bandwidthQueuesThemBeforeTheirDelay() throws IOException {
        send(link(20, 0, 8_000_000), new byte[5000], new byte[1000], new byte[4000]);

        assertThat(millis).containsExactly(15L, 16L, 20L);
    }

    @Test
    void longWriteLeavesRoomForAnotherConnection() throws IOException {
        Link link = link(0, 0, 8_000_000);
        written.countDown();

        send(link, new byte[35_000]);

        assertThat(millis).as("its pieces").hasSize(4);
        assertThat(bytes.size()).isEqualTo(35_000);
    }

    @Test
    void cutHoldsEverythingUntilItIsMended() throws IOException {
        cutUntilMillis = 500;

        send(link(0, 0, 0), new byte[1], new byte[1]);

        assertThat(millis).containsExactly(500L, 500L);
    }

    @Property(seed = "1", tries = 50)
    void jitterChangesNeitherTheBytesNorTheirOrder(@ForAll List<byte[]> writes) throws IOException {
        DelayLineTest fresh = new DelayLineTest();
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        writes.forEach(all::writeBytes);

        fresh.send(link(20, 10, 0), writes.toArray(byte[][]::new));

        assertThat(fresh.bytes.toByteArray()).isEqualTo(all.toByteArray());
        assertThat(fresh.millis).allMatch(at -> at <= 15);
    }
}
