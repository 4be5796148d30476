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

    private JobPayloads(RunSpec spec, Reader files, Function<TopicPayload, JobInputs> ofTopic) {
        JobSpec job = spec.job().orElseThrow();
        Map<TopicPayload, JobInputs> made = new HashMap<>();
        inputs = job.inputs().stream()
                .map(topic -> made.computeIfAbsent(topic, ofTopic))
                .toList();
        tables = job.tables().stream()
                .map(table -> new TableRows(
                        table, files.read("--preload", table.file().orElseThrow())))
                .toList();
        job.schemas().forEach((topic, file) -> schemas.put(topic, new SchemaFile("The schema", file)));
    }

    public static JobPayloads of(RunSpec spec, Reader files) {
        return new JobPayloads(
                spec,
                files,
                topic -> JobInputs.of(
                        spec,
                        topic,
                        topic.file()
                                .map(file -> files.read(
                                        topic.file().equals(spec.payload().file())
                                                ? "--payload-file"
                                                : "--topic-payload",
                                        file))
                                .orElse(PayloadFile.NONE)));
    }

    /** With the records of one of the user's topics for inputs. */
    public static JobPayloads replaying(RunSpec spec, Reader files, List<ConsumerRecord<byte[], byte[]>> records) {
        return new JobPayloads(spec, files, topic -> JobInputs.replaying(spec, topic, records));
    }

    /** Of the topic with the largest. */
    public int meanBytes() {
        return inputs.stream().mapToInt(JobInputs::meanBytes).max().orElseThrow();
    }
}
