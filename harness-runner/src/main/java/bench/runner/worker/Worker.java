package bench.runner.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import bench.api.internal.Causes;
import bench.api.internal.Threads;
import bench.api.internal.WallClock;
import bench.core.Secrets;
import bench.core.UsageError;
import bench.core.ledger.Bounds;
import bench.core.result.Finding;
import bench.core.spec.Timing;
import bench.core.value.Durations;
import bench.runner.process.FailureSource;
import bench.runner.process.NodeLog;
import bench.runner.process.RunFailure;
import bench.runner.process.Stall;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The coordinator's end of one worker. While it is open, the supervisor takes its messages and notices its loss or silence. */
public final class Worker implements FailureSource {
    private static final int PINGS = 60;
    /** On their way to one worker. Enough for a line with a long round trip, and soon out of the way after Ctrl-C. */
    private static final int CHUNKS_AT_ONCE = 24;
    /** Kubernetes knows why a pod has gone a little after its streams have ended. */
    private static final Duration WAIT_FOR_REASON = Duration.ofSeconds(10);

    public final Role role;
    public final String name;
    private final Hosts.Connection connection;
    private final Supervisor supervisor;
    private final Timing timing;
    private final Path logFile;
    private final NodeLog log;
    private final Supervisor.Registration registration;
    private final Stopwatch sinceOpen;
    private final BlockingQueue<WorkerMessage> outbox = new LinkedBlockingQueue<>();
    private final Queue<WorkerMessage> inbox = new ConcurrentLinkedQueue<>();
    private final Queue<WorkerMessage> answers = new ArrayDeque<>();
    private final AtomicLong bytes = new AtomicLong();
    private final Stall silence;
    private final CountDownLatch ended = new CountDownLatch(1);
    private Consumer<WorkerMessage.Report> reports = report -> {};
    private volatile String readError = "";
    private volatile boolean cleanedUp;
    private boolean showsLog;

    /** For the thread that reads. */
    private Optional<Bounds> pinged = Optional.empty();

    public Worker(
            Role role,
            int index,
            Hosts.Connection connection,
            Supervisor supervisor,
            Timing timing,
            Secrets secrets,
            Path logFile) {
        this.role = role;
        this.name = role.nameOf(index);
        this.connection = connection;
        this.supervisor = supervisor;
        this.timing = timing;
        this.logFile = logFile;
        log = new NodeLog(connection.log(), logFile, secrets);
        sinceOpen = supervisor.stopwatch();
        silence = new Stall(supervisor, timing.stallLimit());
        registration = supervisor.watch(this::check);
        Threads.daemon("bench-to-" + name, this::write);
        Threads.daemon("bench-from-" + name, this::read);
    }

    public void onReport(Consumer<WorkerMessage.Report> consumer) {
        reports = consumer;
    }

    public @Nullable String node() {
        return connection.node();
    }

    /** What it has sent so far. */
    public long bytes() {
        return bytes.get();
    }

    /** The request whose answer says how far a worker's clock is ahead of ours. */
    public static WorkerMessage pings() {
        return new WorkerMessage.Ping(0, PINGS);
    }

    /** Gives each its request at once, and returns the answers in their order. */
    public static <A extends WorkerMessage> List<A> ask(
            List<Worker> workers, IntFunction<WorkerMessage> request, Class<A> kind) {
        IntStream.range(0, workers.size())
                .forEach(index -> workers.get(index).outbox.add(request.apply(index)));
        return workers.stream().map(worker -> kind.cast(worker.answer())).toList();
    }

    public static <A extends WorkerMessage> List<A> ask(List<Worker> workers, WorkerMessage.Kind ask, Class<A> kind) {
        return ask(workers, index -> new WorkerMessage.Request(ask), kind);
    }

    public static void deliver(List<Worker> workers, SettingsBundle bundle) {
        List<WorkerMessage.BundleChunk> chunks = bundle.chunks();
        for (int from = 0; from < chunks.size(); from += CHUNKS_AT_ONCE) {
            List<WorkerMessage.BundleChunk> batch =
                    chunks.subList(from, Math.min(chunks.size(), from + CHUNKS_AT_ONCE));
            workers.forEach(worker -> worker.outbox.addAll(batch));
            workers.forEach(worker -> batch.forEach(chunk -> worker.answer()));
        }
    }

    /** The worker has deadlines of its own, whose messages say more, so this one is longer. */
    private WorkerMessage answer() {
        Duration limit =
                timing.startTimeout().multipliedBy(2).plus(timing.stallLimit()).plusSeconds(30);
        if (answers.isEmpty() && !supervisor.within(limit, () -> !answers.isEmpty())) {
            throw failure(Finding.Kind.HUNG, "had not answered after " + Durations.format(limit), "");
        }
        return answers.remove();
    }

    private void write() {
        try {
            while (ended.getCount() > 0) {
                WorkerMessage next =
                        requireNonNullElse(outbox.poll(1, TimeUnit.SECONDS), new WorkerMessage.Ping(0, -1));
                if (next instanceof WorkerMessage.Ping ping) {
                    next = new WorkerMessage.Ping(WallClock.micros(), ping.left());
                }
                connection.requests().write(WorkerProtocol.write(next));
                connection.requests().flush();
            }
        } catch (IOException | RuntimeException | InterruptedException gone) {
            // Standard error is the coordinator's log. The next check finds the end or the silence.
            System.err.println("Writing to " + name + " has ended: " + Causes.describe(gone));
        }
    }

    private void read() {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(connection.messages(), UTF_8))) {
            // No line is kept while the next is awaited, since two hundred final accounts would fill the heap.
            lines.lines().forEach(this::take);
        } catch (IOException | RuntimeException e) {
            readError = Causes.describe(e);
        } finally {
            ended.countDown();
        }
    }

    private void take(String text) {
        long nowMicros = WallClock.micros();
        bytes.addAndGet(text.length() + 1L);
        try {
            if (WorkerProtocol.isMessage(text)) {
                pinged = take(WorkerProtocol.read(text), nowMicros, pinged);
            } else {
                System.err.println(name + ": " + text);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** Returns the bounds of the pings so far, while more are to come. */
    private Optional<Bounds> take(WorkerMessage message, long nowMicros, Optional<Bounds> before) {
        if (!(message instanceof WorkerMessage.Pong pong)) {
            cleanedUp = message instanceof WorkerMessage.Request;
            inbox.add(message);
            return before;
        } else if (pong.ping().left() < 0) {
            return before;
        }
        Bounds seen = new Bounds(
                pong.atMicros() - nowMicros, pong.atMicros() - pong.ping().askedMicros());
        Bounds ahead = before.map(seen::and).orElse(seen);
        if (pong.ping().left() == 0) {
            inbox.add(new WorkerMessage.Ahead(ahead));
            return Optional.empty();
        }
        outbox.add(new WorkerMessage.Ping(0, pong.ping().left() - 1));
        return Optional.of(ahead);
    }

    private void check() {
        boolean open = ended.getCount() > 0;
        for (WorkerMessage message = inbox.poll(); message != null; message = inbox.poll()) {
            if (message instanceof WorkerMessage.Report report) {
                reports.accept(report);
            } else if (message instanceof WorkerMessage.Warning warning) {
                supervisor.progress().warn(warning.message());
            } else if (message instanceof WorkerMessage.Failed failed) {
                if (failed.kind() == null) {
                    throw new UsageError(failed.message());
                }
                RunFailure failure = failure(failed.kind(), "failed", failed.message());
                throw failed.ofTheEngine() ? failure.ofTheJob() : failure;
            } else if (!(message instanceof WorkerMessage.Request)) {
                answers.add(message);
            }
        }
        if (open) {
            sinceOpen.restart();
        }
        Optional<String> why = connection.whyGone().get();
        if (why.isPresent() || sinceOpen.passed(WAIT_FOR_REASON)) {
            String cause = why.orElse(("the connection to it has closed " + readError).strip());
            throw failure(Finding.Kind.CHILD_DIED, "was lost", cause);
        } else if (silence.stalled(bytes(), open && bytes() > 0)) {
            throw failure(Finding.Kind.HUNG, "hung", "no sign of life " + silence.forHowLong());
        }
    }

    @Override
    public RunFailure failure(Finding.Kind kind, String what, String cause) {
        showsLog = true;
        return supervisor.failure(
                kind, "The worker " + name + (node() == null ? "" : " on " + node()) + " " + what, cause, logFile);
    }

    /** Tells them all to end, and waits for that without the supervisor, as it must go on after Ctrl-C. Returns whether all had tidied up. */
    public static boolean stop(List<Worker> workers, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        for (Worker worker : workers) {
            worker.registration.close();
            worker.outbox.removeIf(WorkerMessage.BundleChunk.class::isInstance);
            worker.outbox.add(new WorkerMessage.Request(WorkerMessage.Kind.QUIT));
        }
        try {
            for (Worker worker : workers) {
                var unused = worker.ended.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                worker.showLastLines();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return workers.stream().allMatch(worker -> worker.cleanedUp);
    }

    private void showLastLines() throws InterruptedException {
        for (WorkerMessage message : inbox) {
            if (message instanceof WorkerMessage.Warning warning) {
                supervisor.progress().warn(warning.message());
            }
        }
        if (showsLog) {
            List<String> lines = log.lastLines();
            lines = lines.isEmpty() ? connection.earlyLines().get() : lines;
            NodeLog.show(supervisor.progress(), "The worker " + name + " ended the fork", lines);
        }
    }
}
