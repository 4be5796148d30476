package bench.producers.schema;

import bench.core.Text;
import bench.core.TextFiles;
import bench.core.UsageError;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One of the user's schemas, and the way to write values in it. */
public final class SchemaFile {
    static final int HEADER_BYTES = 5;

    private static final int MAX_CHARACTERS = 1 << 20;
    private static final int MAX_IMPORTS = 200;
    private static final Pattern PROTO = Pattern.compile("(?is)(.*\\.proto)(?:#\\.?([\\w.]+))?");

    private final String subject;
    private final SchemaText schema;
    private final ValueCodec codec;
    private int imports;

    /** Takes the option, and its value: an Avro schema, or a .proto file with perhaps the name of a message. */
    public SchemaFile(String flag, String typed) {
        this(flag, typed, Optional.empty());
    }

    /** The same, perhaps with the text as another process has read it. */
    public SchemaFile(String flag, String typed, Optional<SchemaText> known) {
        this.subject = flag + " " + typed;
        Matcher proto = PROTO.matcher(typed);
        try {
            if (proto.matches()) {
                Path file = Path.of(proto.group(1));
                schema = known.orElseGet(() -> withImports(file, file.toAbsolutePath()));
                codec = new ProtobufCodec(schema, Optional.ofNullable(proto.group(2)));
            } else {
                schema = known.orElseGet(() -> new SchemaText(SchemaText.AVRO, read(Path.of(typed)), Map.of()));
                codec = new AvroCodec(schema);
            }
        } catch (IllegalArgumentException | StackOverflowError e) {
            String why = e instanceof StackOverflowError
                    ? "it is nested too deeply"
                    : Text.oneLine(String.valueOf(e.getMessage()));
            throw new UsageError(subject + " is not "
                    + (proto.matches() ? "a Protobuf schema" : "an Avro schema, and its name does not end in .proto")
                    + ": " + why.substring(0, Math.min(300, why.length())));
        }
    }

    /** An import is looked for beside the first file, and then in the folders above it. */
    private SchemaText withImports(Path file, Path first) {
        String text = read(file);
        Map<String, SchemaText> references = new TreeMap<>();
        for (String name : ProtoFiles.imports(file.getFileName().toString(), text)) {
            if (++imports > MAX_IMPORTS) {
                throw UsageError.must(
                        subject, "have at most " + MAX_IMPORTS + " imports in all, and none in a circle", "more");
            }
            Path imported = Stream.iterate(first.getParent(), Objects::nonNull, Path::getParent)
                    .map(folder -> folder.resolve(name))
                    .filter(Files::isRegularFile)
                    .findFirst()
                    .orElseThrow(() -> new UsageError(
                            subject + " imports " + name + ", which is neither in its folder nor in one above"));
            references.put(name, withImports(imported, first));
        }
        return new SchemaText(SchemaText.PROTOBUF, text, references);
    }

    private String read(Path file) {
        String text = TextFiles.read(file, subject, false).replaceAll("\r\n?", "\n");
        if (text.length() > MAX_CHARACTERS) {
            throw UsageError.must(subject, "be at most 1 MB", Text.count(text.length()) + " characters");
        }
        return text;
    }

    public SchemaText schema() {
        return schema;
    }

    /** Refuses a document that does not fit. Takes how a message is to name it. */
    public void check(byte[] json, String where) {
        try {
            var unused = codec.encode(json);
        } catch (IllegalArgumentException e) {
            throw new UsageError(
                    where + " does not fit " + subject + ": " + Text.oneLine(String.valueOf(e.getMessage())));
        }
    }

    /** Registers it, and returns what turns JSON into a value of that topic: a zero, the schema's id, and the encoded document. */
    public UnaryOperator<byte[]> encoderFor(String topic, SchemaIds registry) {
        int id = registry.idOf(topic, schema);
        return json -> {
            byte[] body = codec.encode(json);
            return ByteBuffer.allocate(HEADER_BYTES + body.length)
                    .put((byte) 0)
                    .putInt(id)
                    .put(body)
                    .array();
        };
    }
}
