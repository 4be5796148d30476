package bench.runner.subject;

import bench.core.spec.JobSpec;
import bench.runner.registry.LocalRegistry;
import bench.runner.registry.RegistryClient;
import bench.runner.scope.ForkScope;
import java.net.URI;
import java.util.Optional;

/** The Schema Registry of one fork of a job: the user's, or one that lasts as long as the fork. */
final class JobRegistry {
    final URI url;
    final RegistryClient client;
    private final Optional<LocalRegistry> own;

    /** Takes a name that no other fork has. */
    JobRegistry(ForkScope scope, JobSpec job, String uniqueName, boolean recordsStay) {
        own = job.registry().isPresent() ? Optional.empty() : Optional.of(new LocalRegistry(job.registryPort()));
        own.ifPresent(server -> scope.onClose(server::close));
        url = job.registry().orElseGet(() -> own.orElseThrow().url());
        client = new RegistryClient(
                url,
                job.registry().map(any -> uniqueName),
                own.isPresent() || !recordsStay,
                scope.supervisor().progress()::warn);
        scope.onClose(client::close);
    }

    /** What the job has asked for in vain. */
    Optional<String> lack() {
        return own.flatMap(LocalRegistry::lacking)
                .filter(subject -> subject.matches("[\\w.-]{1,255}"))
                .map(subject -> "it asked the Schema Registry for the subject " + subject
                        + ", which is not there. Give --topic-schema " + subject.replaceFirst("-value$", "") + "=FILE");
    }
}
