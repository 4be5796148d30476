package bench.runner.cluster;

import java.util.Map;
import org.apache.kafka.clients.admin.AdminClientConfig;

/** A cluster that was running before, and will be afterwards. */
record UsersCluster(String bootstrapServers) implements Cluster {
    @Override
    public Map<String, String> clientProperties() {
        return Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
    }

    @Override
    public Map<String, Object> facts() {
        return Map.of("broker", "external");
    }

    @Override
    public boolean shared() {
        return true;
    }

    @Override
    public void close() {
        // Not ours to stop.
    }
}
