package bench.runner.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.api.internal.Causes;
import bench.api.internal.Child;
import bench.api.internal.Folders;
import bench.api.internal.Threads;
import bench.api.internal.WallClock;
import bench.core.Clock;
import bench.core.Secrets;
import bench.core.UsageError;
import bench.core.result.Finding;
import bench.core.spec.RunSpec;
import bench.core.value.Durations;
import bench.runner.kafka.CommandConfig;
import bench.runner.process.Installation;
import bench.runner.process.Progress;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** {@code bench worker}: handles the messages on standard input, and ends when that closes or falls silent. */
public final class WorkerMain {
    /** The coordinator pings every second. A connection through an API server may die without closing. */
    private static final Duration SILENCE_LIMIT = Duration.ofSeconds(60);
    /** Beyond the wait for others. */
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(20);
    /** For the other workers to stop, whose clients could bring the topic or the group back. */
    private static final Duration TIME_FOR_WORKERS = Duration.ofSeconds(8);

    /** The pods of the user's job go only once Kubernetes has removed the Job of the load workers, which owns them. */
    private static final Duration TIME_FOR_JOB_PODS = Duration.ofSeconds(30);

    private final PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8);
    private final Secrets secrets = new Secrets();
    private final Queue<WorkerMessage> requests = new ConcurrentLinkedQueue<>();
    private final Deque<AutoCloseable> closers = new ArrayDeque<>();
    private final CountDownLatch leaving = new CountDownLatch(1);
    private final Supervisor supervisor = new Supervisor(Clock.SYSTEM, new Progress() {
        @Override
        public void warn(String message) {
            send(new WorkerMessage.Warning(secrets.hide(message)));
        }
    });
    private final Path folder;
    private volatile long heardNanos = System.nanoTime();
    private volatile boolean stopRequested;
    private volatile boolean terminated;
    private volatile Duration cleanupDelay = Duration.ZERO;

    private WorkerMain(Path folder) {
        this.folder = folder;
    }

    /** A local worker is given a temporary folder of its own, and removes it at the end. */
    public static void main(String[] args) throws IOException, InterruptedException {
        // Kafka's clients change the case of their own settings by the default locale.
        Locale.setDefault(Locale.US);
        Child.ignoreCtrlC();
        new WorkerMain(args.length > 0 ? Path.of(args[0]) : Files.createTempDirectory("bench-")).serve();
    }

    private void serve() throws InterruptedException {
        System.setErr(secrets.hiding(System.err));
        System.setOut(System.err);
        Threads.daemon("bench-requests", this::listen);
        Thread guard = Threads.daemon("bench-guard", this::guard);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            terminated = true;
            leave("it was told to stop");
            while (guard.isAlive()) {
                LockSupport.parkNanos(100_000_000);
            }
        }));
        try {
            work();
        } catch (IOException | RuntimeException | LinkageError e) {
            fail(e);
        }
        leaving.await();
        // A pod that is being deleted has only 30 s, and the coordinator may yet say that the others have gone.
        Stopwatch waited = supervisor.stopwatch();
        while (!stopRequested
                && !waited.passed(terminated && !cleanupDelay.isZero() ? TIME_FOR_WORKERS : cleanupDelay)) {
            Thread.sleep(100);
        }
        while (!closers.isEmpty()) {
            try {
                closers.pop().close();
            } catch (Exception e) {
                supervisor.progress().warn("Cleaning up failed: " + Causes.describe(e));
            }
        }
        send(new WorkerMessage.Request(WorkerMessage.Kind.QUIT));
        halt(stopRequested ? 0 : 1);
    }

    private void halt(int exitCode) {
        Folders.delete(folder);
        Runtime.getRuntime().halt(exitCode);
    }

    private void work() throws IOException {
        List<WorkerMessage.BundleChunk> chunks = new ArrayList<>();
        WorkerMessage first = next();
        for (; first instanceof WorkerMessage.BundleChunk chunk; first = next()) {
            chunks.add(chunk);
            send(new WorkerMessage.Done());
        }
        WorkerMessage.Assignment assignment = (WorkerMessage.Assignment) first;
        if (!assignment.version().equals(Installation.version())) {
            throw UsageError.must("--image", "hold bench " + assignment.version(), Installation.version());
        }
        SettingsBundle bundle = SettingsBundle.of(chunks);
        chunks.clear();
        RunSpec spec = bundle.unpack(folder, assignment, secrets);
        System.setProperty(
                "org.slf4j.simpleLogger.defaultLogLevel", spec.output().verbose() ? "info" : "warn");
        CommandConfig.loadPlugins(spec.cluster().pluginJars());
        WorkerContext context =
                new WorkerContext(assignment, spec, bundle, supervisor, secrets, folder, this::send, closers::push);
        if (assignment.role() == Role.ADMIN) {
            cleanupDelay = spec.runsJobPods() ? TIME_FOR_JOB_PODS : TIME_FOR_WORKERS;
        }
        RoleHandler handler = switch (assignment.role()) {
            case ADMIN -> new AdminHandler(context);
            case LOAD -> new LoadHandler(context);
            case READER -> new ReaderHandler(context);
        };
        System.err.println("This is " + assignment.role().nameOf(assignment.index()) + " of bench "
                + Installation.version() + ".");
        for (send(handler.start()); ; ) {
            send(handler.handle(next()));
        }
    }

    private WorkerMessage next() {
        supervisor.until(() -> !requests.isEmpty());
        return requests.remove();
    }

    /** The coordinator knows the phase and the log better, and adds its own. */
    private void fail(Throwable cause) {
        if (!supervisor.interrupted()) {
            cause.printStackTrace(System.err);
            String message = cause instanceof RunFailure || cause instanceof UsageError
                    ? String.valueOf(cause.getMessage())
                    : Causes.describe(cause);
            Finding.Kind kind = cause instanceof RunFailure failure ? failure.kind() : Finding.Kind.FAILED;
            boolean ofTheEngine = cause instanceof RunFailure failure && failure.isOfAProcess();
            String hidden = secrets.hide(message.replace(" while starting", "").replaceFirst("\\. Its log is .*", ""));
            send(new WorkerMessage.Failed(cause instanceof UsageError ? null : kind, ofTheEngine, hidden));
        }
    }

    private void listen() {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                heardNanos = System.nanoTime();
                WorkerMessage message = WorkerProtocol.read(line);
                if (message instanceof WorkerMessage.Ping ping) {
                    send(new WorkerMessage.Pong(ping, WallClock.micros()));
                } else if (message.equals(new WorkerMessage.Request(WorkerMessage.Kind.QUIT))) {
                    stopRequested = true;
                    leave("the coordinator is done");
                } else {
                    requests.add(message);
                }
            }
            leave("its input has closed");
        } catch (IOException e) {
            leave(String.valueOf(e.getMessage()));
        }
    }

    /** On a thread of its own, since the others may be stuck in a write to a dead connection. */
    private void guard() {
        try {
            while (!leaving.await(1, TimeUnit.SECONDS)) {
                if (System.nanoTime() - heardNanos > SILENCE_LIMIT.toNanos()) {
                    leave("the coordinator has been silent for " + Durations.format(SILENCE_LIMIT));
                }
            }
            Thread.sleep(TIME_TO_LEAVE.plus(cleanupDelay).toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        halt(1);
    }

    private void leave(String why) {
        boolean first = leaving.getCount() > 0;
        supervisor.interrupt();
        leaving.countDown();
        if (first) {
            System.err.println("The worker ends, since " + why + ".");
        }
    }

    /** One write for each, so that messages of two threads never mix. */
    private void send(WorkerMessage message) {
        out.writeBytes(WorkerProtocol.write(message));
    }
}
