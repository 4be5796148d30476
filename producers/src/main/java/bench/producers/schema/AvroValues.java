package bench.producers.schema;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import bench.core.Text;
import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON as people write it into Avro's values. Avro's own JSON decoder wants each value of a union wrapped in the name
 * of its type, and each default spelt out. Here both may be left out.
 */
final class AvroValues {
    private AvroValues() {}

    /** Takes how a message is to name the value. */
    static @Nullable Object of(Schema schema, JsonNode json, String path) {
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal && json.isNumber()) {
            return decimal(schema, decimal, json, path);
        } else if (json.isTextual() && (schema.getType() == Schema.Type.LONG || schema.getType() == Schema.Type.INT)) {
            return time(schema, json.asText(), path);
        } else if (!fits(schema, json)) {
            throw misfit(schema, path);
        }
        return switch (schema.getType()) {
            case NULL -> null;
            case BOOLEAN -> json.asBoolean();
            case INT -> json.asInt();
            case LONG -> json.asLong();
            case FLOAT -> json.floatValue();
            case DOUBLE -> json.asDouble();
            case STRING -> json.asText();
            case ENUM -> new GenericData.EnumSymbol(schema, json.asText());
            case BYTES -> ByteBuffer.wrap(json.asText().getBytes(ISO_8859_1));
            case FIXED -> new GenericData.Fixed(schema, json.asText().getBytes(ISO_8859_1));
            case ARRAY ->
                json.valueStream()
                        .map(element -> of(schema.getElementType(), element, path + "[]"))
                        .toList();
            case MAP -> {
                Map<String, @Nullable Object> map = new LinkedHashMap<>();
                json.forEachEntry((key, value) -> map.put(key, of(schema.getValueType(), value, path + "." + key)));
                yield map;
            }
            case RECORD -> record(schema, json, path.contains(" ") ? "" : path + ".");
            case UNION -> union(schema, json, path);
        };
    }

    private static boolean fits(Schema schema, JsonNode json) {
        return switch (schema.getType()) {
            case NULL -> json.isNull();
            case BOOLEAN -> json.isBoolean();
            case INT -> json.canConvertToExactIntegral() && json.canConvertToInt();
            case LONG -> json.canConvertToExactIntegral() && json.canConvertToLong();
            case FLOAT, DOUBLE -> json.isNumber();
            case STRING, BYTES -> json.isTextual();
            case ENUM -> json.isTextual() && schema.hasEnumSymbol(json.asText());
            case FIXED -> json.isTextual() && json.asText().length() == schema.getFixedSize();
            case ARRAY -> json.isArray();
            case MAP, RECORD -> json.isObject();
            case UNION -> true;
        };
    }

    private static GenericData.Record record(Schema schema, JsonNode json, String prefix) {
        json.forEachEntry((name, value) -> {
            if (schema.getField(name) == null) {
                throw new IllegalArgumentException("the schema has no field " + prefix + name
                        + Text.didYouMean(
                                name,
                                schema.getFields().stream()
                                        .map(Schema.Field::name)
                                        .toList()));
            }
        });
        GenericData.Record record = new GenericData.Record(schema);
        for (Schema.Field field : schema.getFields()) {
            if (json.has(field.name())) {
                record.put(field.pos(), of(field.schema(), json.get(field.name()), prefix + field.name()));
            } else if (field.hasDefaultValue()) {
                record.put(field.pos(), GenericData.get().getDefaultValue(field));
            } else if (!field.schema().isNullable()) {
                throw new IllegalArgumentException(prefix + field.name() + " is missing, and has no default");
            }
        }
        return record;
    }

    /** The branch that is named, or else the first that takes the value. */
    private static @Nullable Object union(Schema schema, JsonNode json, String path) {
        IllegalArgumentException last = misfit(schema, path);
        for (Schema branch : schema.getTypes()) {
            if (json.size() == 1 && json.has(branch.getFullName())) {
                return of(branch, json.get(branch.getFullName()), path);
            }
        }
        for (Schema branch : schema.getTypes()) {
            try {
                if (branch.getType() != Schema.Type.NULL || json.isNull()) {
                    return of(branch, json, path);
                }
            } catch (IllegalArgumentException misfit) {
                last = misfit;
            }
        }
        throw last;
    }

    private static Object decimal(Schema schema, LogicalTypes.Decimal type, JsonNode json, String path) {
        BigDecimal number = json.decimalValue().stripTrailingZeros();
        if (number.scale() > type.getScale()
                || number.precision() - number.scale() > type.getPrecision() - type.getScale()) {
            throw new IllegalArgumentException(path + " must have at most " + type.getPrecision() + " digits, "
                    + type.getScale() + " of them after the point");
        }
        Conversions.DecimalConversion conversion = new Conversions.DecimalConversion();
        return schema.getType() == Schema.Type.FIXED
                ? conversion.toFixed(number, schema, type)
                : conversion.toBytes(number, schema, type);
    }

    /** A date or an instant in ISO 8601, where the schema has a number for one. */
    private static Object time(Schema schema, String text, String path) {
        try {
            return switch (requireNonNullElse(schema.getProp("logicalType"), "")) {
                case "date" ->
                    Integer.valueOf(Math.toIntExact(LocalDate.parse(text).toEpochDay()));
                case "timestamp-millis" ->
                    Long.valueOf(OffsetDateTime.parse(text).toInstant().toEpochMilli());
                case "timestamp-micros" ->
                    Long.valueOf(ChronoUnit.MICROS.between(Instant.EPOCH, OffsetDateTime.parse(text)));
                default -> throw misfit(schema, path);
            };
        } catch (DateTimeException | ArithmeticException e) {
            throw misfit(schema, path);
        }
    }

    private static IllegalArgumentException misfit(Schema schema, String path) {
        return new IllegalArgumentException(path + " must be "
                + (schema.getType() == Schema.Type.ENUM
                        ? "one of " + String.join(", ", schema.getEnumSymbols())
                        : "of the type " + requireNonNullElse(schema.getProp("logicalType"), schema.getName())));
    }
}
