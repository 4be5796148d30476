package bench.producers.schema;

import java.util.Optional;

/** What is needed of a registry. */
public interface SchemaIds {
    /** Registers it for the values of a topic, unless it is there. */
    int idOf(String topic, SchemaText schema);

    /** For any thread. */
    Optional<SchemaText> byId(int id);
}
