package bench.producers.schema;

import java.util.Base64;
import java.util.Map;

/**
 * A schema as a registry holds it.
 *
 * @param type {@code AVRO}, {@code PROTOBUF} or {@code JSON}
 * @param references the schemas that it imports, by the names under which it does
 */
public record SchemaText(String type, String text, Map<String, SchemaText> references) {
    public static final String AVRO = "AVRO";
    public static final String PROTOBUF = "PROTOBUF";

    /** For Protobuf, its descriptor in base 64, which some clients ask for in place of the text. */
    public String serialized() {
        return type.equals(PROTOBUF)
                ? Base64.getEncoder()
                        .encodeToString(ProtoFiles.descriptor(this).toProto().toByteArray())
                : text;
    }
}
