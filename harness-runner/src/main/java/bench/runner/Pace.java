package bench.runner;

import bench.runner.process.Stopwatch;
import java.time.Duration;

/** Shows, once a second, how a count is nearing its end. */
final class Pace {
    private final Progress progress;
    private final long end;
    private final Stopwatch sinceShown = new Stopwatch();
    private long shown;

    Pace(Progress progress, long end) {
        this.progress = progress;
        this.end = end;
    }

    void show(long count) {
        if (sinceShown.passed(Duration.ofSeconds(1))) {
            progress.status(
                    new Progress.Status((double) count / end, (count - shown) / sinceShown.seconds(), 0, "", null));
            shown = count;
            sinceShown.restart();
        }
    }
}
