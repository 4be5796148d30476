package bench.producers;

import bench.core.spec.JobSpec;
import bench.core.spec.RunSpec;
import bench.core.spec.TopicPayload;
import bench.producers.schema.SchemaFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** All that the user's job is sent, topic by topic. It has been read and checked, and serves every fork. */
public final class JobPayloads {
    /** Reads the file that an option names. */
    public interface Reader {
        PayloadFile read(String flag, Path file);
    }

    final List<JobInputs> inputs;
    final List<TableRows> tables;

    /** Of the topics that the job writes. */
    final Map<String, SchemaFile> schemas = new TreeMap<>();

    private final JobFiles files;

    private JobPayloads(RunSpec spec, JobFiles files, Function<TopicPayload, JobInputs> ofTopic) {
        this.files = files;
        JobSpec job = spec.job().orElseThrow();
        Map<TopicPayload, JobInputs> made = new HashMap<>();
        inputs = job.inputs().stream()
                .map(topic -> made.computeIfAbsent(topic, ofTopic))
                .toList();
        tables = job.tables().stream()
                .map(table -> new TableRows(
                        table, files.payloads("--preload", table.file().orElseThrow()), files))
                .toList();
        job.schemas().forEach((topic, file) -> schemas.put(topic, files.schema(file)));
    }

    public static JobPayloads of(RunSpec spec, Reader reader) {
        return from(spec, new JobFiles(reader));
    }

    /** The same in a worker. */
    public static JobPayloads unpack(RunSpec spec, JobFiles.Packed files) {
        return from(spec, new JobFiles(files));
    }

    public JobFiles.Packed packed() {
        return files.packed();
    }

    private static JobPayloads from(RunSpec spec, JobFiles files) {
        return new JobPayloads(
                spec,
                files,
                topic -> JobInputs.of(
                        spec,
                        topic,
                        topic.file()
                                .map(file -> files.payloads(
                                        topic.file().equals(spec.payload().file())
                                                ? "--payload-file"
                                                : "--topic-payload",
                                        file))
                                .orElse(PayloadFile.NONE),
                        files));
    }

    /** With the records of one of the user's topics for inputs. */
    public static JobPayloads replaying(RunSpec spec, Reader reader, List<ConsumerRecord<byte[], byte[]>> records) {
        JobFiles files = new JobFiles(reader);
        return new JobPayloads(spec, files, topic -> JobInputs.replaying(spec, topic, records, files));
    }

    /** Of the topic with the largest. */
    public int meanBytes() {
        return inputs.stream().mapToInt(JobInputs::meanBytes).max().orElseThrow();
    }
}
