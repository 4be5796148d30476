package bench.flink;

import bench.api.Job;
import bench.api.RefusedSetting;
import bench.api.Workload;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;

/** Flink's configuration for a job. Flink ignores a key that it does not know, so this checks the user's. */
final class FlinkSettings {
    private static final List<String> OPTION_CLASSES = List.of(
            "Checkpointing",
            "Cluster",
            "Core",
            "Execution",
            "HeartbeatManager",
            "JobManager",
            "Metric",
            "NettyShuffleEnvironment",
            "Pipeline",
            "Rest",
            "RestartStrategy",
            "Rpc",
            "Security",
            "StateBackend",
            "StateChangelog",
            "TaskManager");

    private FlinkSettings() {}

    static Configuration of(Job job) throws ReflectiveOperationException, IOException {
        Configuration config = new Configuration();
        config.setString("parallelism.default", Integer.toString(job.parallelism()));
        if (!job.recovers()) {
            // A restart would replay messages and hide the failure.
            config.setString("restart-strategy.type", "none");
        } else if (job.cluster().isEmpty()) {
            Checkpoints.keepIn(job.workDir(), config);
        }
        for (String key : List.of(
                "rest.bind-address",
                "rest.address",
                "jobmanager.bind-host",
                "taskmanager.bind-host",
                "taskmanager.host")) {
            config.setString(key, "127.0.0.1");
        }
        config.setString("rest.bind-port", "0");
        job.cluster().ifPresent(cluster -> SessionCluster.configure(config, cluster, job.parallelism()));
        if (job.workload() == Workload.PIPELINE || job.recovers()) {
            config.setString("execution.checkpointing.interval", "1s");
            config.setString("execution.checkpointing.mode", job.exactlyOnce() ? "EXACTLY_ONCE" : "AT_LEAST_ONCE");
        }
        for (Map.Entry<String, String> property : job.engineProperties().entrySet()) {
            config.setString(property.getKey(), property.getValue());
            check(config, property.getKey());
        }
        return config;
    }

    private static void check(Configuration config, String key) throws ReflectiveOperationException {
        for (String name : OPTION_CLASSES) {
            for (Field field : Class.forName("org.apache.flink.configuration." + name + "Options")
                    .getFields()) {
                if (Modifier.isStatic(field.getModifiers())
                        && field.get(null) instanceof ConfigOption<?> option
                        && answersTo(option, key)) {
                    try {
                        config.get(option);
                        return;
                    } catch (IllegalArgumentException e) {
                        throw new RefusedSetting("--engine-property was refused by Flink: " + e.getMessage());
                    }
                }
            }
        }
        throw new RefusedSetting("--engine-property must be a Flink option, got " + key);
    }

    /** An option keeps the names that it had in earlier versions. */
    private static boolean answersTo(ConfigOption<?> option, String key) {
        return option.key().equals(key)
                || StreamSupport.stream(option.fallbackKeys().spliterator(), false)
                        .anyMatch(older -> older.getKey().equals(key));
    }
}
