package bench.api.internal;

import bench.api.Job;
import bench.api.ProbeHandle;
import java.nio.file.Path;
import java.util.Map;

/** A job as the coordinator described it. */
public final class ChildJob implements Job {
    public static final String ENGINE_CLASS = "engineClass";
    public static final String RUN = "run";
    public static final String TOPIC = "topic";
    public static final String PARTITIONS = "partitions";
    public static final String PARALLELISM = "parallelism";
    public static final String GROUP = "group";
    public static final String PROCESSING_NANOS = "processingNanos";
    public static final String CLIENT = "client.";
    public static final String CONSUMER = "consumer.";
    public static final String ENGINE = "engine.";
    /** Consumer settings that the coordinator's kafka-clients knows, and an older one may not. */
    public static final String KNOWN_CONSUMER_KEYS = "knownConsumerKey.";

    private final ChildSettings settings;

    ChildJob(ChildSettings settings) {
        this.settings = settings;
    }

    @Override
    public String topic() {
        return settings.text(TOPIC);
    }

    @Override
    public int partitions() {
        return settings.number(PARTITIONS);
    }

    @Override
    public int parallelism() {
        return settings.number(PARALLELISM);
    }

    @Override
    public String groupId() {
        return settings.text(GROUP);
    }

    @Override
    public Map<String, String> clientProperties() {
        return settings.under(CLIENT);
    }

    @Override
    public Map<String, String> consumerProperties() {
        Map<String, String> properties = clientProperties();
        properties.putAll(settings.under(CONSUMER));
        return properties;
    }

    @Override
    public Map<String, String> engineProperties() {
        return settings.under(ENGINE);
    }

    @Override
    public Path workDir() {
        return settings.workDir().resolve("job");
    }

    @Override
    public ProbeHandle probes() {
        return new LinkedProbes(settings.link(), settings.text(RUN), Long.parseLong(settings.text(PROCESSING_NANOS)));
    }

    @Override
    public void fail(Throwable cause) {
        Child.report(Uplink.to(settings.link()), cause);
    }
}
