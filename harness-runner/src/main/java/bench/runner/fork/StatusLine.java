package bench.runner.fork;

import bench.runner.process.Progress;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.function.DoubleFunction;

/** Tells the user, once a second, how fast a count is growing. */
final class StatusLine {
    private final Progress progress;
    private final Stopwatch sinceShown;
    private long shown;

    StatusLine(Supervisor supervisor) {
        this.progress = supervisor.progress();
        this.sinceShown = supervisor.stopwatch();
    }

    void show(long count, DoubleFunction<Progress.Status> atRate) {
        if (sinceShown.passed(Duration.ofSeconds(1))) {
            progress.status(atRate.apply((count - shown) / sinceShown.seconds()));
            shown = count;
            sinceShown.restart();
        }
    }

    void show(long count, long end) {
        show(count, perSecond -> new Progress.Status((double) count / end, perSecond, 0, "", null));
    }
}
