package bench.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;

/** A Kafka, Flink or Spark server of the test's own, from the distribution's jars, on loopback. */
final class Server implements AutoCloseable {
    private static final Uuid CLUSTER_ID = Uuid.randomUuid();

    private final Process process;
    private final Path log;

    /** With a clock offset such as {@code +5s}, the server and its children run under faketime. */
    Server(Path folder, String clockOffset, Map<String, String> environment, String classPath, List<String> arguments)
            throws IOException {
        List<String> command = new ArrayList<>(
                clockOffset.isEmpty()
                        ? List.of()
                        : List.of(Tools.find("faketime"), "-m", "--exclude-monotonic", "-f", clockOffset));
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-Xmx700m",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                classPath));
        command.addAll(arguments);
        log = Files.createTempFile(folder, "server", ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        // Otherwise faketime makes every timed wait of a JVM return at once.
        builder.environment().put("FAKETIME_FORCE_MONOTONIC_FIX", "0");
        process = builder.start();
    }

    /** A broker with these lines added to its properties, the last of a key counting. */
    static Server kafka(Path folder, String clockOffset, int port, String moreClassPath, String moreProperties)
            throws Exception {
        int controller = freePort();
        Path properties = Files.writeString(
                folder.resolve("server.properties"), """
                node.id=1
                process.roles=broker,controller
                controller.quorum.voters=1@127.0.0.1:%d
                controller.listener.names=CONTROLLER
                listeners=PLAINTEXT://127.0.0.1:%d,CONTROLLER://127.0.0.1:%1$d
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                log.dirs=data
                """.formatted(controller, port) + moreProperties);
        return formatted(folder, clockOffset, properties, moreClassPath);
    }

    /** A broker that joins this one's cluster. */
    Server withSecondBroker(Path folder) throws Exception {
        return formatted(
                folder,
                "",
                Files.writeString(
                        folder.resolve("server.properties"),
                        Files.readString(log.resolveSibling("server.properties"))
                                + "\nnode.id=2\nprocess.roles=broker\nlisteners=PLAINTEXT://127.0.0.1:" + freePort()),
                "");
    }

    private static Server formatted(Path folder, String clockOffset, Path properties, String moreClassPath)
            throws Exception {
        String classPath = Bench.HOME.resolve("lib/broker") + "/*:" + moreClassPath;
        try (Server format = new Server(
                folder,
                "",
                Map.of(),
                classPath,
                List.of(
                        "kafka.tools.StorageTool",
                        "format",
                        "--cluster-id=" + CLUSTER_ID,
                        "--config",
                        properties.toString()))) {
            assertThat(format.process.waitFor(1, TimeUnit.MINUTES)).isTrue();
        }
        return new Server(folder, clockOffset, Map.of(), classPath, List.of("kafka.Kafka", properties.toString()))
                .awaitLog("Kafka Server started");
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** The jars of a framework's own distribution: without the job and its Kafka connector, which must come with the submission. */
    static List<Path> jarsOf(String engine) throws IOException {
        try (Stream<Path> jars = Files.list(Bench.HOME.resolve("lib/consumers-" + engine))) {
            return jars.filter(jar -> !jar.getFileName().toString().matches("(harness-api|consumers-|.*kafka).*"))
                    .toList();
        }
    }

    Server awaitLog(String text) {
        await().atMost(Bench.DEADLINE).until(() -> !process.isAlive() || log().contains(text));
        assertThat(log()).contains(text);
        return this;
    }

    void assertAlive() {
        assertThat(process.isAlive())
                .withFailMessage(() -> "The server has exited. Its errors:\n"
                        + log().lines().filter(line -> line.contains("ERROR")).collect(joining("\n")))
                .isTrue();
    }

    String log() {
        return Bench.read(log);
    }

    @Override
    public void close() {
        List<ProcessHandle> all = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        await().until(() -> all.stream().noneMatch(Bench::isRunning));
    }
}
