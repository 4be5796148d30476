package bench.runner.process;

import bench.api.internal.Frame;
import bench.api.internal.SampleRing;
import bench.core.health.JvmLog;
import bench.core.health.RemoteClock;
import bench.core.result.Result;

/** One JVM at the other end of the link: a child itself, or an executor of its job. Its times are brought onto our clock. */
public final class Peer {
    final RemoteClock clock = new RemoteClock();

    private final JvmLog log = new JvmLog();
    private long worstErrorMicros;

    public JvmLog log() {
        return log;
    }

    /** Starts the time that {@link #clockOffset} speaks of. */
    public void forgetErrors() {
        worstErrorMicros = 0;
    }

    public Result.RemoteClockOffset clockOffset(String role) {
        RemoteClock.Offset offset = clock.offset();
        return new Result.RemoteClockOffset(
                role,
                offset.micros() / 1000.0,
                (worstErrorMicros == 0 ? offset.errorMicros() : worstErrorMicros) / 1000.0);
    }

    long[] corrected(Frame.Samples samples) {
        RemoteClock.Offset offset = clock.offset();
        worstErrorMicros = Math.max(worstErrorMicros, offset.errorMicros());
        long[] rows = samples.rows();
        for (int time = SampleRing.WIDTH - 1; time < rows.length && offset.micros() != 0; time += SampleRing.WIDTH) {
            rows[time] -= offset.micros();
        }
        return rows;
    }

    void add(Frame.Vitals vitals) {
        log.add(new Frame.Vitals(
                vitals.atMicros() - clock.offset().micros(),
                vitals.cpuNanos(),
                vitals.compileMillis(),
                vitals.heapBytes(),
                vitals.lostSamples()));
    }

    void add(Frame.Pause pause) {
        log.add(new Frame.Pause(pause.startMicros() - clock.offset().micros(), pause.millis(), pause.heapAfterBytes()));
    }
}
