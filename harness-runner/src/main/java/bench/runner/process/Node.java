package bench.runner.process;

import static java.util.Objects.requireNonNull;

import bench.api.internal.Child;
import bench.api.internal.Frame;
import bench.api.internal.SampleJournal;
import bench.api.internal.SampleRing;
import bench.api.internal.Wire;
import bench.core.UsageError;
import bench.core.result.Finding;
import bench.core.value.Durations;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A running child. While it is open, the supervisor reads its frames and notices its death or silence. */
public final class Node implements FailureSource, Instance, AutoCloseable {
    /** A child gives itself five seconds to stop. */
    private static final Duration EXIT_DEADLINE = Duration.ofSeconds(7);
    /** A child reports ten times a second, so one that has failed and is silent this long is not going to stop by itself. */
    private static final Duration FROZEN_AFTER = Duration.ofSeconds(1);

    final Nodes.Launch launch;
    final Nodes.Home home;
    private final Process process;
    private final DataOutputStream input;
    private final Inbox inbox;
    private final NodeLog log;
    private final Supervisor supervisor;
    final Duration stallTimeout;
    private final Runnable cleanUp;
    private final Supervisor.Registration registration;

    private final Map<String, Map<String, String>> notes = new HashMap<>();
    private final ExecutorService writer = Executors.newSingleThreadExecutor();
    private Consumer<Frame.Samples> samples = rows -> {};
    private boolean failed;
    private boolean leaving;
    private long samplesTaken;

    /** A child removes its folder when bench dies. This does so for one that has been killed. */
    private Optional<CleanupShell> folderCleanup = Optional.empty();

    Node(
            Nodes.Launch launch,
            Nodes.Home home,
            Process process,
            Inbox inbox,
            NodeLog log,
            Supervisor supervisor,
            Duration stallTimeout,
            Runnable cleanUp) {
        this.launch = launch;
        this.home = home;
        this.process = process;
        this.input = new DataOutputStream(process.getOutputStream());
        this.inbox = inbox;
        this.log = log;
        this.supervisor = supervisor;
        this.stallTimeout = stallTimeout;
        this.cleanUp = cleanUp;
        this.registration = supervisor.watch(this::check);
    }

    public void onSamples(Consumer<Frame.Samples> consumer) {
        samples = consumer;
    }

    public Map<String, String> awaitStart(Duration limit) {
        return awaitNote(Frame.Note.STARTED, limit, "had not started");
    }

    public Map<String, String> ask(String command, Map<String, String> values, Duration limit) {
        send(new Frame.Note(command, values));
        return awaitNote(command, limit, "had not answered");
    }

    /** Gives a command, and returns what tells whether it has been carried out. */
    public BooleanSupplier order(String command) {
        send(new Frame.Note(command, Map.of()));
        return () -> notes.containsKey(command);
    }

    @Override
    public boolean hasStarted() {
        return notes.containsKey(Frame.Note.STARTED);
    }

    @Override
    public String signalTarget() {
        return Long.toString(process.pid());
    }

    /** Its folder stays, for {@link Nodes#restart}. */
    @Override
    public void kill() {
        leaving = true;
        registration.close();
        try {
            process.destroyForcibly();
            folderCleanup = Optional.of(
                    new CleanupShell("true", "rm -rf \"$1\"", home.folder().toString()));
            process.waitFor(EXIT_DEADLINE.toMillis(), TimeUnit.MILLISECONDS);
            inbox.awaitHangUp(EXIT_DEADLINE);
            inbox.drain(this::take);
            take(inbox.child, SampleJournal.salvage(home.folder(), samplesTaken));
        } catch (IOException e) {
            throw failure(Finding.Kind.FAILED, "could not be tidied up after", String.valueOf(e.getMessage()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Another child has taken its folder over. */
    void handOver() {
        folderCleanup.ifPresent(CleanupShell::cut);
    }

    @Override
    public void retire() {
        leaving = true;
        writer.execute(() -> {
            try {
                input.close();
            } catch (IOException dead) {
                // As good as closed.
            }
        });
    }

    private Map<String, String> awaitNote(String kind, Duration limit, String otherwise) {
        if (!supervisor.within(limit, () -> notes.containsKey(kind))) {
            throw failure(Finding.Kind.HUNG, otherwise + " after " + Durations.format(limit), "");
        }
        return requireNonNull(notes.remove(kind));
    }

    /** Writes on another thread, because a frozen child's pipe fills up. */
    void send(Frame.Note note) {
        writer.execute(() -> {
            try {
                Wire.write(input, note);
            } catch (IOException dead) {
                // The next check finds the exit code.
            }
        });
    }

    /** A failure of this child, with the path of its log. */
    @Override
    public RunFailure failure(Finding.Kind kind, String what, String cause) {
        failed = true;
        return supervisor
                .failure(kind, launch.title() + " " + what, cause, launch.log())
                .ofProcess(launch.log());
    }

    public boolean healthy() {
        return !failed && process.isAlive() && !frozen();
    }

    /** A long pause of a working child is no reason to kill it before it has left its group or cancelled its job. */
    private boolean frozen() {
        return inbox.silentFor(failed ? FROZEN_AFTER : stallTimeout.dividedBy(2));
    }

    Peer self() {
        return inbox.child;
    }

    /** The remote JVMs that run this child's job. */
    List<Peer> executors() {
        return List.copyOf(inbox.executors);
    }

    @Override
    public Optional<Long> mainPid() {
        return Optional.of(pid());
    }

    /** Its own scratch folder. */
    public Path folder() {
        return home.folder();
    }

    /** The engine closes as its own hook for SIGTERM would close it. Its folder stays. */
    @Override
    public BooleanSupplier terminate() {
        leaving = true;
        send(new Frame.Note(Child.STOP, Map.of()));
        return () -> notes.containsKey(Child.STOP) || notes.containsKey(Frame.Note.FAILED) || !process.isAlive();
    }

    public long pid() {
        return process.pid();
    }

    private void check() {
        boolean alive = process.isAlive();
        inbox.drain(this::take);
        if (leaving) {
            return;
        }
        Map<String, String> refused = notes.remove(Frame.Note.REFUSED);
        Map<String, String> failure = notes.remove(Frame.Note.FAILED);
        if (refused != null) {
            throw new UsageError(
                    refused.get(Frame.Note.MESSAGE) + " (" + launch.title().replaceFirst("^The ", "") + ")");
        } else if (failure != null) {
            throw failure(Finding.Kind.FAILED, "failed", Advice.explain(failure.getOrDefault(Frame.Note.MESSAGE, "")));
        } else if (!alive) {
            throw failure(Finding.Kind.CHILD_DIED, "died with exit code " + process.exitValue(), causeOfExit());
        } else if (inbox.silentFor(stallTimeout)) {
            throw failure(Finding.Kind.HUNG, "hung", "no sign of life for " + Durations.format(stallTimeout));
        }
    }

    private void take(Peer from, Frame frame) {
        if (frame instanceof Frame.Samples batch) {
            samplesTaken += from.equals(inbox.child) ? batch.rows().length / SampleRing.WIDTH : 0;
            samples.accept(from.corrected(batch));
        } else if (frame instanceof Frame.Vitals vitals) {
            from.add(vitals);
        } else if (frame instanceof Frame.Pause pause) {
            from.add(pause);
        } else if (frame instanceof Frame.Note note) {
            notes.putIfAbsent(note.kind(), note.values());
        }
    }

    private String causeOfExit() {
        try {
            // Above 128 it was a signal, and the last line of the log would mislead.
            return process.exitValue() > 128 ? "killed by signal " + (process.exitValue() - 128) : log.lastLine();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return "";
        }
    }

    /** Closes the child's input, which tells it to exit, and kills it if it does not. */
    @Override
    public void close() {
        registration.close();
        retire();
        writer.shutdown();
        try {
            if (frozen() || !process.waitFor(EXIT_DEADLINE.toMillis(), TimeUnit.MILLISECONDS)) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly().waitFor(5, TimeUnit.SECONDS);
            }
            log.lastLine();
        } catch (InterruptedException e) {
            process.destroyForcibly();
            Thread.currentThread().interrupt();
        } finally {
            cleanUp.run();
            handOver();
        }
    }
}
