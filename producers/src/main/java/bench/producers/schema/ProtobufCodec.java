package bench.producers.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.core.Text;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.UninitializedMessageException;
import com.google.protobuf.util.JsonFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Protobuf's encoding, after the indexes that say which message of the file it is. */
final class ProtobufCodec implements ValueCodec {
    private static final JsonFormat.Printer PRINTER =
            JsonFormat.printer().preservingProtoFieldNames().omittingInsignificantWhitespace();

    private final FileDescriptor file;
    private final Descriptor sent;

    /** Takes the name of the message that it encodes; without one, that is the file's first. */
    ProtobufCodec(SchemaText schema, Optional<String> message) {
        file = ProtoFiles.descriptor(schema);
        List<Descriptor> all = file.getMessageTypes().stream()
                .flatMap(ProtobufCodec::withNested)
                .toList();
        sent = all.stream()
                .filter(type -> message.isEmpty() || ("." + type.getFullName()).endsWith("." + message.get()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it has no message"
                        + message.map(name -> " " + name
                                        + Text.didYouMean(
                                                name,
                                                all.stream()
                                                        .map(Descriptor::getName)
                                                        .toList()))
                                .orElse("")));
    }

    private static Stream<Descriptor> withNested(Descriptor type) {
        return Stream.concat(Stream.of(type), type.getNestedTypes().stream().flatMap(ProtobufCodec::withNested));
    }

    @Override
    public byte[] encode(byte[] json) {
        Deque<Integer> indexes = new ArrayDeque<>();
        for (Descriptor type = sent; type != null; type = type.getContainingType()) {
            indexes.push(type.getIndex());
        }
        // The first message of a file has the short form of a single zero.
        boolean first = indexes.size() == 1 && sent.getIndex() == 0;
        try {
            DynamicMessage.Builder message = DynamicMessage.newBuilder(sent);
            JsonFormat.parser().merge(new String(json, UTF_8), message);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream(json.length);
            CodedOutputStream out = CodedOutputStream.newInstance(bytes, 256);
            out.writeSInt32NoTag(first ? 0 : indexes.size());
            for (int index : first ? List.<Integer>of() : indexes) {
                out.writeSInt32NoTag(index);
            }
            message.build().writeTo(out);
            out.flush();
            return bytes.toByteArray();
        } catch (IOException | UninitializedMessageException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    @Override
    public byte[] decode(ByteBuffer body) {
        try {
            CodedInputStream in = CodedInputStream.newInstance(body);
            // KafkaJS's client leaves the indexes out. A field's tag is at least 8, which would be a nesting of four.
            boolean indexed = body.hasRemaining() && Byte.toUnsignedInt(body.get(body.position())) < 8;
            int depth = indexed ? in.readSInt32() : 0;
            Descriptor type = file.getMessageTypes().get(depth == 0 ? 0 : in.readSInt32());
            for (int level = 1; level < depth; level++) {
                type = type.getNestedTypes().get(in.readSInt32());
            }
            return PRINTER.print(DynamicMessage.parseFrom(type, in)).getBytes(UTF_8);
        } catch (IOException | IndexOutOfBoundsException e) {
            throw new IllegalArgumentException("it does not fit its schema", e);
        }
    }
}
