package bench.runner.process;

import bench.api.internal.ChildSettings;
import bench.api.internal.Folders;
import bench.api.internal.Frame;
import bench.api.internal.LinkAddress;
import bench.core.Secrets;
import bench.core.UsageError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Starts child JVMs, each with a private scratch folder, and owns the link that they share. */
public final class Nodes implements AutoCloseable {
    public static final Path TEMPORARY = Path.of(System.getProperty("java.io.tmpdir"));

    /**
     * A JVM to start.
     *
     * @param title how messages name it, such as {@code The broker}
     * @param settings what it reads from its standard input
     * @param prefix the words before {@code java}, which must leave it their process
     */
    public record Launch(
            String title,
            Jvm jvm,
            String classPath,
            String mainClass,
            Map<String, String> environment,
            Map<String, String> settings,
            Path scratchParent,
            Path log,
            List<String> prefix) {
        public Launch behind(List<String> words) {
            return new Launch(title, jvm, classPath, mainClass, environment, settings, scratchParent, log, words);
        }
    }

    /**
     * What a child keeps when it is started again.
     *
     * @param archive the flags for its class-data archive
     */
    record Home(Path folder, List<String> archive) {}

    private final Supervisor supervisor;
    private final Secrets secrets;
    private final boolean verbose;
    private final LinkServer link;

    /** The link leaves loopback only for an advertised host. */
    public Nodes(Supervisor supervisor, Secrets secrets, boolean verbose, Optional<String> advertisedHost) {
        this.supervisor = supervisor;
        this.secrets = secrets;
        this.verbose = verbose;
        try {
            String host = advertisedHost.orElse(null);
            this.link =
                    new LinkServer(host == null ? InetAddress.getLoopbackAddress() : InetAddress.getAllByName(host)[0]);
        } catch (IOException e) {
            throw advertisedHost.isEmpty()
                    ? new UncheckedIOException("cannot open the link", e)
                    : UsageError.must("--advertise-host", "be an address of this machine", advertisedHost.get());
        }
    }

    public Node start(Launch launch, Duration stallTimeout) {
        List<String> archive = Archives.flags(launch, supervisor);
        return start(launch, stallTimeout, new Home(newFolder(launch), archive));
    }

    /** For a start during a measurement, in which no archive may be made. */
    public Node startBeside(Node other, Launch launch) {
        return start(launch, other.stallTimeout, new Home(newFolder(launch), other.home.archive()));
    }

    /** The same child in the same folder, after it has been killed. */
    public Node restart(Node dead) {
        Node restarted = start(dead.launch, dead.stallTimeout, dead.home);
        dead.handOver();
        return restarted;
    }

    private static Path newFolder(Launch launch) {
        try {
            return Files.createTempDirectory(launch.scratchParent(), "bench-").toAbsolutePath();
        } catch (IOException e) {
            throw notStarted(launch, e);
        }
    }

    private static RunFailure notStarted(Launch launch, IOException cause) {
        return RunFailure.of(launch.title() + " could not be started: " + cause.getMessage(), cause);
    }

    private Node start(Launch launch, Duration stallTimeout, Home home) {
        Path workDir = home.folder();
        Inbox inbox = new Inbox();
        LinkAddress address = link.admit(inbox);
        // Standard error is the coordinator's log.
        System.err.println("The link listens on " + address + " for: " + launch.title());
        try {
            Map<String, String> settings = new HashMap<>(launch.settings());
            settings.put(ChildSettings.LINK_HOST, address.host());
            settings.put(ChildSettings.LINK_PORT, Integer.toString(address.port()));
            settings.put(ChildSettings.LINK_TOKEN, address.token());
            settings.put(ChildSettings.WORK_DIR, workDir.toString());

            ProcessBuilder builder =
                    new ProcessBuilder(command(launch, workDir, home.archive())).redirectErrorStream(true);
            builder.environment().putAll(launch.environment());
            Process process = builder.start();
            NodeLog log = new NodeLog(process.getInputStream(), launch.log(), secrets);
            Node child = new Node(launch, home, process, inbox, log, supervisor, stallTimeout, () -> {
                link.dismiss(address);
                Folders.delete(workDir);
            });
            child.send(new Frame.Note("settings", settings));
            return child;
        } catch (IOException e) {
            throw notStarted(launch, e);
        }
    }

    private List<String> command(Launch launch, Path workDir, List<String> archive) {
        List<String> command = new ArrayList<>(launch.prefix());
        command.add(launch.jvm().java().toString());
        command.addAll(List.of(
                "-Djava.io.tmpdir=" + workDir,
                "-Dfile.encoding=UTF-8",
                "-XX:ErrorFile=" + launch.log().toAbsolutePath() + ".crash",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=" + (verbose ? "info" : "warn"),
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS"));
        command.addAll(archive);
        command.addAll(launch.jvm().flags());
        command.addAll(List.of("-cp", launch.classPath(), launch.mainClass()));
        return command;
    }

    @Override
    public void close() throws IOException {

        link.close();
    }
}
