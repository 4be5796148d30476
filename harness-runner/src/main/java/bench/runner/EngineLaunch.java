package bench.runner;

import bench.api.internal.ChildJob;
import bench.api.internal.EngineMain;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.runner.cluster.Cluster;
import bench.runner.cluster.Lease;
import bench.runner.process.Children;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/** Describes an engine's JVM and the job that it is to run. */
final class EngineLaunch {
    private EngineLaunch() {}

    static Children.Launch of(
            Installation installation,
            EngineDescriptor engine,
            Scenario scenario,
            Cluster cluster,
            Lease lease,
            String topic,
            Path log) {
        Map<String, String> settings = new HashMap<>(Map.of(
                ChildJob.ENGINE_CLASS, engine.value("class"),
                ChildJob.RUN, lease.run(),
                ChildJob.TOPIC, topic,
                ChildJob.GROUP, lease.group(),
                ChildJob.PARTITIONS, scenario.get(Settings.PARTITIONS).toString(),
                ChildJob.PARALLELISM, scenario.get(Settings.PARALLELISM).toString(),
                ChildJob.PROCESSING_NANOS,
                        Long.toString(scenario.get(Settings.PROCESSING_TIME).toNanos())));
        cluster.clientProperties().forEach((key, value) -> settings.put(ChildJob.CLIENT + key, value));
        scenario.get(Settings.ENGINE_PROPERTY).forEach((key, value) -> settings.put(ChildJob.ENGINE + key, value));
        scenario.get(Settings.CONSUMER_PROPERTY).forEach((key, value) -> {
            settings.put(ChildJob.CONSUMER + key, value);
            if (ConsumerConfig.configNames().contains(key)) {
                settings.put(ChildJob.KNOWN_CONSUMER_KEYS + key, "");
            }
        });
        Map<String, String> environment = engine.list("environment").stream()
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        return new Children.Launch(
                "The " + engine.name() + " engine",
                installation.classPathOf(engine),
                EngineMain.class.getName(),
                Children.jvmFlags(engine.list("jvm.flags")),
                environment,
                settings,
                log);
    }
}
