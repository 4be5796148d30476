package bench.runner.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import bench.api.internal.Payloads;
import bench.api.internal.WallClock;
import bench.core.Secrets;
import bench.core.spec.InputTopics;
import bench.core.spec.RunSpec;
import bench.producers.JobRecords;
import bench.producers.Records;
import bench.producers.schema.SchemaIds;
import bench.runner.engine.EngineCatalog;
import bench.runner.engine.EngineDescriptor;
import bench.runner.process.Supervisor;
import bench.runner.registry.RegistryClient;
import bench.runner.subject.JobRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * What a role's handler is given to work with.
 *
 * @param folder private, and removed at the end
 * @param send sends a message to the coordinator
 * @param onClose takes what is to be undone at the end, which happens in reverse
 */
record WorkerContext(
        WorkerMessage.Assignment assignment,
        RunSpec spec,
        SettingsBundle bundle,
        Supervisor supervisor,
        Secrets secrets,
        Path folder,
        Consumer<WorkerMessage> send,
        Consumer<AutoCloseable> onClose) {
    WorkerMessage.TopicReady ready() {
        return requireNonNull(assignment.ready());
    }

    Map<String, String> connection() {
        return spec.cluster().connection();
    }

    EngineDescriptor engine() {
        return EngineCatalog.installed(spec.engine().folders())
                .select(spec.engine().name())
                .get(0);
    }

    Payloads payloads(String run) {
        List<byte[]> bytes =
                bundle.documents().stream().map(text -> text.getBytes(UTF_8)).toList();
        return spec.payload().payloads(bytes, run);
    }

    /** Registers the schemas. */
    JobRecords jobRecords(InputTopics inputs, SchemaIds registry) {
        return new JobRecords(
                bundle.jobPayloads(), spec, inputs, requireNonNull(bundle.job()).fork(), registry);
    }

    /** Nothing for a framework, and for pods that were given none. Takes a name that no other fork has. */
    Optional<RegistryClient> registry(String uniqueName) {
        return Optional.ofNullable(bundle.job())
                .map(SettingsBundle.Job::registry)
                .map(url -> JobRegistry.client(spec, url, uniqueName, supervisor.progress()::warn));
    }

    /** A fresh one for partition 0, which no subject takes for a message. */
    static ProducerRecord<byte[], byte[]> marker(Records records, String topic) {
        var marker = records.marker(topic, 0);
        records.stamp(marker.value(), WallClock.micros());
        return marker;
    }

    /** Has the supervisor run a check until the end. */
    void watch(Runnable check) {
        onClose.accept(supervisor.watch(check));
    }
}
