package bench.producers.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A registry in a list. */
public final class ListedSchemas implements SchemaIds {
    private final List<SchemaText> schemas = new ArrayList<>();

    @Override
    public int idOf(String topic, SchemaText schema) {
        schemas.add(schema);
        return schemas.size();
    }

    @Override
    public Optional<SchemaText> byId(int id) {
        return Optional.of(id)
                .filter(known -> known > 0 && known <= schemas.size())
                .map(known -> schemas.get(known - 1));
    }
}
