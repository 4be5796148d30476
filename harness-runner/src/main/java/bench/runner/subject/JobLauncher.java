package bench.runner.subject;

import static java.util.Objects.requireNonNull;

import bench.core.result.Finding;
import bench.core.spec.RunSpec;
import bench.core.value.JobVariables;
import bench.runner.kafka.ClientFiles;
import bench.runner.process.FailureSource;
import bench.runner.scope.ForkScope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Starts the instances of the user's job, and knows what has become of them. */
public interface JobLauncher extends FailureSource {
    /**
     * What a launcher is given.
     *
     * @param variables those that all instances share
     * @param members of their group, while those agree on who reads what
     * @param hint may know why an instance has failed
     */
    record Setup(Map<String, String> variables, Supplier<Set<String>> members, Supplier<Optional<String>> hint) {
        /** All that an instance is given, by its number from 0. Takes the folder in which it finds its {@link ClientFiles}. */
        public Map<String, String> variablesOf(RunSpec spec, int number, Map<String, String> client, String folder) {
            Map<String, String> ours = new HashMap<>(variables);
            ours.put(JobVariables.BOOTSTRAP_SERVERS, requireNonNull(client.get("bootstrap.servers")));
            spec.clientRack().ifPresent(rack -> ours.put(JobVariables.CLIENT_RACK, rack));
            ours.put(JobVariables.INSTANCE, Integer.toString(number + 1));
            ours.put(JobVariables.CLIENT_CONFIG, folder + "/" + ClientFiles.JAVA);
            ours.put(JobVariables.LIBRDKAFKA_CONFIG, folder + "/" + ClientFiles.LIBRDKAFKA);
            return JobVariables.with(ours, spec.job().orElseThrow().variables());
        }
    }

    /** Returns once they have been started. */
    void launch();

    Instances<?> instances();

    /** Hears that the job is at work. */
    default void ready() {}

    /** What bears on the figures about the way in which the job runs. */
    default List<Finding> findings() {
        return List.of();
    }

    /** True unless it is known to have none. */
    default boolean mayHaveJit() {
        return true;
    }

    /** Has the job's last lines shown, although it did not end the fork. */
    default void blame() {}

    /** For a job that runs on this machine, or somewhere already. */
    static JobLauncher local(ForkScope scope, RunSpec spec, Setup setup) {
        return spec.deployed()
                ? new DeployedService(scope, spec.engine().name())
                : new JobProcesses(scope, spec, setup);
    }
}
