package bench.runner.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import bench.core.Secrets;
import bench.core.Subcommand;
import bench.core.UsageError;
import bench.core.io.ResultJson;
import bench.core.setting.ClusterSettings;
import bench.core.setting.Masking;
import bench.core.setting.PayloadSettings;
import bench.core.setting.Scenario;
import bench.core.setting.TopicSettings;
import bench.core.spec.RunSpec;
import bench.producers.JobFiles;
import bench.producers.JobPayloads;
import bench.runner.kafka.ClientFiles;
import bench.runner.kafka.Cluster;
import bench.runner.kafka.Disk;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * All that a worker needs of the user's machine. It travels on standard input, since it holds the secrets.
 *
 * @param files key stores and plug-ins, by the path under which the settings name them
 * @param job null for a framework
 */
public record SettingsBundle(
        Subcommand command,
        Map<String, List<String>> settings,
        Map<String, byte[]> files,
        List<String> documents,
        @Nullable Job job) {
    /**
     * What the inputs of the user's job are made from.
     *
     * @param fork tells them from those of other forks
     */
    public record Job(
            JobFiles.Packed files, int fork, @Nullable URI registry) {}

    /** Each worker gets a copy, on Kubernetes through the API server. */
    private static final long MAX_BYTES = 32L << 20;
    /** Each is answered. That is a worker's sign of life, also on a slow line that two hundred of them share. */
    private static final int CHUNK_BYTES = 6000;

    /** Refuses files that are too large to send. */
    public static void check(Scenario scenario, List<byte[]> documents, Optional<JobPayloads> job) {
        long bytes = job.map(own -> own.packed().bytes())
                        .orElseGet(() -> documents.stream()
                                .mapToLong(document -> document.length)
                                .sum())
                + paths(scenario).mapToLong(path -> new File(path).length()).sum();
        if (bytes > MAX_BYTES) {
            String subject = "With workers, --payload-file, --client-jar and the key stores";
            throw UsageError.must(subject, "together be at most " + (MAX_BYTES >> 20) + " MB", (bytes >> 20) + " MB");
        }
    }

    private static Stream<String> paths(Scenario scenario) {
        Map<String, String> connection = scenario.get(ClusterSettings.CONNECTION);
        Stream<String> stores = ClientFiles.stores(connection).keySet().stream()
                .map(key -> requireNonNull(connection.get(key)).strip());
        return Stream.concat(scenario.get(ClusterSettings.CLIENT_JAR).stream(), stores);
    }

    /** To a worker, the embedded broker too is somebody else's. */
    public static SettingsBundle pack(Scenario given, Cluster cluster, Disk disk, List<byte[]> documents) {
        String bootstrap = requireNonNull(cluster.clientProperties().get(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG));
        Scenario scenario = given.withDefaults()
                .withPairs(ClusterSettings.CONNECTION, cluster.clientProperties())
                .with(ClusterSettings.BOOTSTRAP_SERVER, bootstrap);
        if (cluster.process().isPresent()) {
            Map<String, String> topic = new HashMap<>(given.get(TopicSettings.TOPIC_PROPERTY));
            topic.put(TopicConfig.SEGMENT_BYTES_CONFIG, Long.toString(disk.segmentBytes()));
            scenario = scenario.withPairs(TopicSettings.TOPIC_PROPERTY, topic);
        }
        Map<String, byte[]> files = new HashMap<>();
        for (String path : paths(scenario).toList()) {
            try {
                files.put(path, Files.readAllBytes(Path.of(path)));
            } catch (IOException e) {
                throw new UsageError(path + " cannot be read: " + UsageError.reason(e));
            }
        }
        List<String> texts =
                documents.stream().map(bytes -> new String(bytes, UTF_8)).toList();
        return new SettingsBundle(scenario.command(), scenario.given(), files, texts, null);
    }

    public SettingsBundle withoutDocuments() {
        return new SettingsBundle(command, settings, files, List.of(), job);
    }

    public SettingsBundle withJob(Job inputs) {
        return new SettingsBundle(command, settings, files, List.of(), inputs);
    }

    /** From the seed as it was given, since each worker must know what the others have sent. */
    JobPayloads jobPayloads() {
        return JobPayloads.unpack(
                RunSpec.of(Scenario.of(command, settings)), requireNonNull(job).files());
    }

    public List<WorkerMessage.BundleChunk> chunks() {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream zipped = new GZIPOutputStream(packed)) {
            ResultJson.MAPPER.writeValue(zipped, this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] all = packed.toByteArray();
        return IntStream.iterate(0, at -> at < all.length, at -> at + CHUNK_BYTES)
                .mapToObj(at -> Arrays.copyOfRange(all, at, Math.min(all.length, at + CHUNK_BYTES)))
                .map(part -> new WorkerMessage.BundleChunk(Base64.getEncoder().encodeToString(part)))
                .toList();
    }

    /** The error quotes nothing, since the bundle holds the secrets. */
    static SettingsBundle of(List<WorkerMessage.BundleChunk> chunks) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        chunks.forEach(chunk -> packed.writeBytes(Base64.getDecoder().decode(chunk.base64())));
        ObjectMapper json = ResultJson.MAPPER.copy();
        var limits = StreamReadConstraints.builder().maxStringLength((int) (2 * MAX_BYTES));
        json.getFactory().setStreamReadConstraints(limits.build());
        try (InputStream zipped = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
            return json.readValue(zipped, SettingsBundle.class);
        } catch (JsonProcessingException e) {
            throw new IOException("the settings arrived broken");
        }
    }

    /** Writes the files into a private folder, and returns the spec that names them there. Each load worker has a seed of its own. */
    RunSpec unpack(Path folder, WorkerMessage.Assignment assignment, Secrets secrets) throws IOException {
        Map<String, String> moved = new HashMap<>();
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Path copy = Files.createTempDirectory(folder, "file")
                    .resolve(Path.of(file.getKey()).getFileName());
            moved.put(file.getKey(), Files.write(copy, file.getValue()).toString());
        }
        Scenario scenario = Scenario.of(command, settings);
        Map<String, String> connection = new HashMap<>(scenario.get(ClusterSettings.CONNECTION));
        connection.replaceAll((key, value) -> moved.getOrDefault(value.strip(), value));
        Masking.learn(scenario, Map.of(), secrets);
        long seed = scenario.get(PayloadSettings.SEED) + (assignment.role() == Role.LOAD ? assignment.index() : 0);
        List<String> jars = new ArrayList<>(scenario.get(ClusterSettings.CLIENT_JAR));
        jars.replaceAll(jar -> moved.getOrDefault(jar, jar));
        return RunSpec.of(scenario.with(PayloadSettings.SEED, seed)
                .withPairs(ClusterSettings.CONNECTION, connection)
                .with(ClusterSettings.CLIENT_JAR, jars));
    }

    @Override
    public String toString() {
        return "a worker's settings";
    }
}
