package bench.runner.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import bench.core.Clock;
import bench.core.Secrets;
import bench.core.Subcommand;
import bench.core.ledger.distributed.SecondSummary;
import bench.core.result.Finding;
import bench.core.spec.RunSpec;
import bench.core.summary.Count;
import bench.core.summary.Tally;
import bench.runner.plan.Planned;
import bench.runner.process.Progress;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The coordinator's end of a worker, whose other end the test plays through a pipe. */
class WorkerTest {
    private final Supervisor supervisor = new Supervisor(Clock.SYSTEM, new Progress() {});
    private final Pipe messages = Pipe.open();
    private final AtomicReference<String> whyGone = new AtomicReference<>();
    private Worker worker;

    WorkerTest() throws IOException {}

    @BeforeEach
    void connect(@TempDir Path folder) throws IOException {
        worker = new Worker(
                Role.LOAD,
                2,
                new Hosts.Connection(
                        Channels.newInputStream(messages.source()),
                        InputStream.nullInputStream(),
                        OutputStream.nullOutputStream(),
                        "node-a",
                        Map.of(),
                        List.of(),
                        () -> Optional.ofNullable(whyGone.get()),
                        List::of),
                supervisor,
                RunSpec.of(Planned.scenario(Subcommand.RUN, "stall-timeout=1s")).timing(),
                new Secrets(),
                Files.createFile(folder.resolve("log")));
    }

    @AfterEach
    void disconnect() throws IOException {
        messages.sink().close();
    }

    private void say(WorkerMessage... all) throws IOException {
        for (WorkerMessage message : all) {
            messages.sink().write(ByteBuffer.wrap(WorkerProtocol.write(message)));
        }
    }

    private RunFailure failure() {
        return catchThrowableOfType(RunFailure.class, () -> supervisor.within(Duration.ofSeconds(30), () -> false));
    }

    @Test
    void reportsAndLinesOfTheJvmComeBetweenARequestAndItsAnswer() throws IOException {
        List<Long> seconds = new ArrayList<>();
        worker.onReport(report -> seconds.add(report.summary().second()));
        Tally sent = new Tally();
        sent.add(Count.SENT, 7);
        messages.sink().write(ByteBuffer.wrap("[warning] the JVM speaks\n".getBytes(UTF_8)));
        say(
                new WorkerMessage.Report(
                        new SecondSummary(41, sent.packed(), new Tally().packed()), 0, 0, 0, false, Map.of()),
                new WorkerMessage.Marked(Set.of(1, 2)));

        assertThat(Worker.ask(List.of(worker), WorkerMessage.Kind.MARKERS, WorkerMessage.Marked.class))
                .containsExactly(new WorkerMessage.Marked(Set.of(1, 2)));
        assertThat(seconds).containsExactly(41L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void failureNamesTheWorkerAndIsTheJobsOnlyIfItsEngineFailed(boolean ofTheEngine) throws IOException {
        say(new WorkerMessage.Failed(Finding.Kind.CHILD_DIED, ofTheEngine, "it broke"));

        RunFailure failure = failure();

        assertThat(failure).hasMessageStartingWith("The worker load-3 on node-a failed while starting: it broke.");
        assertThat(failure.isOf(Path.of("the engine's log"))).isEqualTo(ofTheEngine);
    }

    @Test
    void workerThatIsGoneIsLostWithTheReason() {
        whyGone.set("its pod was evicted");

        assertThat(failure()).hasMessageContaining("was lost while starting: its pod was evicted");
    }

    @Test
    void workerThatFallsSilentHasHung() throws IOException {
        say(new WorkerMessage.Done());

        assertThat(failure()).hasMessageContaining("hung while starting: no sign of life for 1s");
    }
}
