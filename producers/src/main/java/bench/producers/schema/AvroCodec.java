package bench.producers.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Avro's binary encoding. */
final class AvroCodec implements ValueCodec {
    private static final ObjectReader JSON =
            new ObjectMapper().reader().with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final Schema schema;
    private final GenericDatumWriter<Object> writer;
    private final GenericDatumReader<Object> reader;

    AvroCodec(SchemaText text) {
        try {
            schema = parse(text, new Schema.Parser(), new HashSet<>());
        } catch (AvroRuntimeException | NullPointerException e) {
            // Its parser answers an unknown name with the latter.
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        writer = new GenericDatumWriter<>(schema);
        reader = new GenericDatumReader<>(schema);
    }

    private static Schema parse(SchemaText text, Schema.Parser parser, Set<String> parsed) {
        text.references().forEach((name, imported) -> {
            if (parsed.add(name)) {
                parse(imported, parser, parsed);
            }
        });
        return parser.parse(text.text());
    }

    @Override
    public byte[] encode(byte[] json) {
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream(json.length);
            BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
            writer.write(AvroValues.of(schema, JSON.readTree(json), "the document"), encoder);
            return bytes.toByteArray();
        } catch (IOException e) {
            throw new IllegalArgumentException("it is not JSON", e);
        }
    }

    @Override
    public byte[] decode(ByteBuffer body) {
        try {
            Object datum = reader.read(
                    null,
                    DecoderFactory.get()
                            .binaryDecoder(body.array(), body.arrayOffset() + body.position(), body.remaining(), null));
            return GenericData.get().toString(datum).getBytes(UTF_8);
        } catch (IOException | RuntimeException e) {
            throw new IllegalArgumentException("it does not fit its schema", e);
        }
    }
}
