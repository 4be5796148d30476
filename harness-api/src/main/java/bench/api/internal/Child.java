package bench.api.internal;

import bench.api.RefusedSetting;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** The life of a child process: read the settings, start, obey commands, and exit when standard input closes. */
public final class Child {
    /** What a child hosts. */
    public interface Service {
        /** Returns the facts for the {@code started} note. */
        Map<String, String> start() throws Exception;

        /** Returns the values of the answer, which is a note of the command's kind. */
        Map<String, String> obey(Frame.Note command) throws Exception;

        void stop() throws Exception;
    }

    /** Has the service stop, while the process and its folder stay. */
    public static final String STOP = "stop";

    /** Short enough that no child outlives a killed coordinator by ten seconds. */
    private static final long STOP_MILLIS = 5_000;

    private Child() {}

    public static void run(Function<ChildSettings, Service> factory) throws IOException, InterruptedException {
        // Kafka changes the case of its own settings by the default locale, and in Turkish then does not know them.
        Locale.setDefault(Locale.US);
        ignoreCtrlC();
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        ChildSettings settings = new ChildSettings(((Frame.Note) Wire.read(in)).values());
        int exitCode = 1;
        try {
            Uplink uplink = Uplink.to(settings.link());
            Service service = factory.apply(settings);
            // Everything else happens on other threads, so that this one always notices the end of its input.
            Threads.daemon("bench-start", () -> answer(uplink, Frame.Note.STARTED, service::start));
            obeyUntilClosed(in, uplink, service);
            Threads.daemon("bench-stop", () -> answer(uplink, "stopped", () -> stop(service)))
                    .join(STOP_MILLIS);
            exitCode = 0;
        } catch (RuntimeException | Error e) {
            log(e);
        } finally {
            Folders.delete(settings.workDir());

            Runtime.getRuntime().halt(exitCode);
        }
    }

    public static void report(Uplink uplink, Throwable cause) {
        log(cause);
        if (cause instanceof RefusedSetting) {
            uplink.note(Frame.Note.REFUSED, Map.of(Frame.Note.MESSAGE, String.valueOf(cause.getMessage())));
        } else {
            uplink.note(Frame.Note.FAILED, Map.of(Frame.Note.MESSAGE, Causes.describe(cause)));
        }
    }

    private static Map<String, String> stop(Service service) throws Exception {
        service.stop();
        return Map.of();
    }

    private static void obeyUntilClosed(DataInputStream in, Uplink uplink, Service service) {
        try {
            while (Wire.read(in) instanceof Frame.Note command) {
                Threads.daemon(
                        "bench-command",
                        () -> answer(
                                uplink,
                                command.kind(),
                                () -> command.kind().equals(STOP) ? stop(service) : service.obey(command)));
            }
        } catch (IOException closed) {
            // The coordinator is done with us, or dead.
        }
    }

    private static void answer(Uplink uplink, String kind, Callable<Map<String, String>> work) {
        try {
            uplink.note(kind, work.call());
        } catch (Throwable e) {
            report(uplink, e);
        }
    }

    private static void log(Throwable thrown) {
        thrown.printStackTrace(System.err);
    }

    /** A terminal sends Ctrl-C to the children too, but the coordinator needs them in order to clean up. */
    public static void ignoreCtrlC() {
        try {
            // By reflection, because javac's warning about sun.misc cannot be suppressed.
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object interrupt = signal.getConstructor(String.class).newInstance("INT");
            Object ignore = handler.getField("SIG_IGN").get(null);
            signal.getMethod("handle", signal, handler).invoke(null, interrupt, ignore);
        } catch (ReflectiveOperationException e) {
            log(e);
        }
    }
}
