package bench.producers.schema;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Gives JSON for a value in the wire format. Thread-safe. */
public final class ValueDecoder {
    /** Other binary values may begin with a zero too, and each would cost a request. */
    private static final int MAX_IDS = 200;

    private final SchemaIds registry;
    private final Map<Integer, Optional<Function<ByteBuffer, byte[]>>> decoders = new ConcurrentHashMap<>();

    public ValueDecoder(SchemaIds registry) {
        this.registry = registry;
    }

    /** Any other value is returned as it is, and so is one that does not fit its schema. */
    public byte @Nullable [] asJson(byte @Nullable [] value) {
        if (value == null || value.length < SchemaFile.HEADER_BYTES || value[0] != 0) {
            return value;
        }
        ByteBuffer body = ByteBuffer.wrap(value).position(1);
        int id = body.getInt();
        try {
            return (decoders.size() < MAX_IDS
                            ? decoders.computeIfAbsent(id, this::decoder)
                            : decoders.getOrDefault(id, Optional.empty()))
                    .map(decoder -> decoder.apply(body))
                    .orElse(value);
        } catch (IllegalArgumentException misfit) {
            return value;
        }
    }

    private Optional<Function<ByteBuffer, byte[]>> decoder(int id) {
        try {
            return registry.byId(id).map(schema -> switch (schema.type()) {
                case SchemaText.AVRO -> new AvroCodec(schema)::decode;
                case SchemaText.PROTOBUF -> new ProtobufCodec(schema, Optional.empty())::decode;
                default -> body -> Utils.toArray(body);
            });
        } catch (IllegalArgumentException broken) {
            return Optional.empty();
        }
    }
}
