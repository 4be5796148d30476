package bench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.WorkerFigures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Workers whose clocks disagree must still give a known wait at its size. */
@Isolated
@Tag("long")
class WorkerClocksIT {
    @TempDir
    Path folder;

    @Test
    void clocksThatAreSecondsApartAreCorrectedWithinTheirStatedBounds() throws IOException {
        Path java = Files.createDirectories(folder.resolve("jdk/bin")).resolve("java");
        // Each worker takes the first offset that is still free.
        Files.writeString(java, """
            #!/bin/sh
            case $* in *WorkerMain*)
              for offset in +3 -5 +8 -13; do
                mkdir "%s/taken$offset" 2>/dev/null && FAKETIME_FORCE_MONOTONIC_FIX=0 exec %s -m --exclude-monotonic -f "$offset" %s "$@"
              done
            esac
            exec %3$s "$@"
            """.formatted(
                        folder, Tools.find("faketime"), Path.of(System.getProperty("java.home"), "bin/java")));
        assertThat(java.toFile().setExecutable(true)).isTrue();
        List<String> command = new ArrayList<>(List.of(
                "env",
                "JAVA_HOME=" + folder.resolve("jdk"),
                Bench.HOME.resolve("bin/bench").toString()));
        // The broker holds each fetch for 300 ms, so the messages wait evenly from 0 to 300 ms.
        command.addAll(List.of(
                "run --out out --load-workers 2 --rate 500 --duration 6s --warmup 3s --consumer-property fetch.min.bytes=10000000 --consumer-property fetch.max.wait.ms=300"
                        .split(" ", -1)));
        Saved result;
        try (Bench bench = new Bench(folder, command)) {
            result = bench.exits(0).result("client-1");
        }

        List<WorkerFigures> workers = result.workers();
        assertThat(workers)
                .extracting(worker -> Math.round(worker.offset() / 1000))
                .doesNotHaveDuplicates()
                .isSubsetOf(3L, -5L, 8L, -13L);
        double error = WorkerFigures.clockError(workers, Span.DUE_READ);
        assertThat(error).isLessThan(20);
        WorkerFigures reader = workers.get(2);
        for (WorkerFigures load : workers.subList(0, 2)) {
            double apart = load.offset() - reader.offset();
            assertThat(apart)
                    .isCloseTo(
                            Math.round(apart / 1000) * 1000.0,
                            within(load.uncertainty() + reader.uncertainty() + 0.001));
        }
        assertThat(result.counts().read()).isEqualTo(3000);
        // A busy machine only adds time, and not to the quickest message of every fetch.
        SpanStats waited = result.spans().get("append-read");
        assertThat(waited.min()).isBetween(-error - 1, 25.0);
        assertThat(waited.mean()).isGreaterThan(140 - error);
        assertThat(waited.p50()).isBetween(135 - error, 220.0);
        assertThat(waited.p90()).isGreaterThan(255 - error);
        assertThat(result.spans().get("due-read").min()).isBetween(-error, 35.0);
        // However busy it is, a message is appended between its send and its ack. The broker rounds that time down.
        double sent = result.spans().get("due-sent").mean();
        assertThat(result.spans().get("due-read").mean() - waited.mean())
                .isBetween(
                        sent - error - 1, sent + result.spans().get("sent-ack").mean() + error + 1);
    }
}
