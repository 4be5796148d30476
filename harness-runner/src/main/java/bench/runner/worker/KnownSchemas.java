package bench.runner.worker;

import bench.producers.schema.SchemaIds;
import bench.producers.schema.SchemaText;
import bench.runner.registry.RegistryClient;
import java.util.Map;
import java.util.Optional;

/**
 * A registry that is asked for each topic's id only once. The admin worker finds the ids, and the load workers are given them.
 *
 * @param registry nothing for a job that has no schemas to register
 */
record KnownSchemas(Map<String, Integer> ids, Optional<RegistryClient> registry) implements SchemaIds {
    @Override
    public int idOf(String topic, SchemaText schema) {
        return ids.computeIfAbsent(topic, first -> registry.orElseThrow().idOf(topic, schema));
    }

    @Override
    public Optional<SchemaText> byId(int id) {
        return registry.flatMap(client -> client.byId(id));
    }
}
