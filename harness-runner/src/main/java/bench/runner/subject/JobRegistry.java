package bench.runner.subject;

import bench.core.spec.JobSpec;
import bench.core.spec.RunSpec;
import bench.runner.registry.LocalRegistry;
import bench.runner.registry.RegistryClient;
import bench.runner.scope.ForkScope;
import java.net.URI;
import java.util.Optional;
import java.util.function.Consumer;

/** The Schema Registry of one fork of a job: the user's, or one that lasts as long as the fork. */
public final class JobRegistry {
    /** Nothing for pods that were given none, since they cannot reach one of ours. */
    public final Optional<URI> url;

    private final Optional<LocalRegistry> own;

    public JobRegistry(ForkScope scope, RunSpec spec) {
        JobSpec job = spec.job().orElseThrow();
        own = job.registry().isPresent() || !spec.cluster().reachable()
                ? Optional.empty()
                : Optional.of(new LocalRegistry(job.registryPort()));
        own.ifPresent(server -> scope.onClose(server::close));
        url = job.registry().or(() -> own.map(LocalRegistry::url));
    }

    /** Takes a name that no other fork has. */
    public static RegistryClient client(RunSpec spec, URI url, String uniqueName, Consumer<String> warn) {
        Optional<URI> users = spec.job().orElseThrow().registry();
        return new RegistryClient(
                url,
                users.map(any -> uniqueName),
                users.isEmpty() || spec.topics().borrowed().isEmpty(),
                warn);
    }

    /** What the job has asked for in vain. */
    Optional<String> lack() {
        return own.flatMap(LocalRegistry::lacking)
                .filter(subject -> subject.matches("[\\w.-]{1,255}"))
                .map(subject -> "it asked the Schema Registry for the subject " + subject
                        + ", which is not there. Give --topic-schema " + subject.replaceFirst("-value$", "") + "=FILE");
    }
}
