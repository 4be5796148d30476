package bench.api.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class SampleRingTest {
    @Test
    void fullRingRefusesRowsUntilItIsDrained() {
        SampleRing ring = new SampleRing(2);
        assertThat(List.of(ring.offer(1, 2, 3, 4, 5), ring.offer(6, 7, 8, 9, 10), ring.offer(0, 0, 0, 0, 0)))
                .containsExactly(0L, 1L, -1L);
        long[] rows = new long[10];
        assertThat(ring.drainTo(rows)).isEqualTo(2);
        assertThat(rows).containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
        assertThat(ring.offer(0, 0, 0, 0, 0)).isEqualTo(2);
    }

    @Test
    void rowsOfManyWritersArriveWholeOnceAndInEachWritersOrder() {
        SampleRing ring = new SampleRing(1024);
        int each = 50_000;
        long[] next = new long[4];
        for (int writer = 0; writer < next.length; writer++) {
            int id = writer;
            Threads.daemon("writer", () -> {
                for (long i = 0; i < each; i++) {
                    while (ring.offer(id, i, i, i, -i) < 0) {
                        LockSupport.parkNanos(1000);
                    }
                }
            });
        }
        long[] rows = new long[500];
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        while (Arrays.stream(next).sum() < (long) each * next.length && System.nanoTime() < deadline) {
            for (int row = 0, count = ring.drainTo(rows); row < count; row++) {
                int at = row * SampleRing.WIDTH;
                long expected = next[(int) rows[at]]++;
                assertThat(Arrays.copyOfRange(rows, at + 1, at + 5))
                        .isEqualTo(new long[] {expected, expected, expected, -expected});
            }
        }
        assertThat(next).containsOnly(each);
    }
}
