package bench.producers.schema;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.squareup.wire.schema.CoreLoader;
import com.squareup.wire.schema.ErrorCollector;
import com.squareup.wire.schema.Linker;
import com.squareup.wire.schema.Loader;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.ProtoFile;
import com.squareup.wire.schema.Schema;
import com.squareup.wire.schema.internal.SchemaEncoder;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes Protobuf's descriptors from the text of .proto files, with Wire's parser in place of protoc. */
final class ProtoFiles {
    /** Every client has these built in. */
    private static final Map<String, FileDescriptor> WELL_KNOWN = Stream.of(
                    com.google.protobuf.AnyProto.getDescriptor(),
                    com.google.protobuf.DescriptorProtos.getDescriptor(),
                    com.google.protobuf.DurationProto.getDescriptor(),
                    com.google.protobuf.EmptyProto.getDescriptor(),
                    com.google.protobuf.FieldMaskProto.getDescriptor(),
                    com.google.protobuf.StructProto.getDescriptor(),
                    com.google.protobuf.TimestampProto.getDescriptor(),
                    com.google.protobuf.WrappersProto.getDescriptor())
            .collect(Collectors.toMap(FileDescriptor::getName, file -> file));

    private ProtoFiles() {}

    /** Those that are not built in. */
    static List<String> imports(String name, String text) {
        ProtoFile file = parse(name, text);
        return Stream.concat(file.getImports().stream(), file.getPublicImports().stream())
                .filter(path -> !WELL_KNOWN.containsKey(path))
                .toList();
    }

    static FileDescriptor descriptor(SchemaText schema) {
        return descriptor("schema.proto", schema, new HashMap<>(WELL_KNOWN));
    }

    /** Python's client registers a descriptor in base 64, and the others the text. */
    private static FileDescriptor descriptor(String name, SchemaText schema, Map<String, FileDescriptor> built) {
        schema.references().forEach((path, imported) -> {
            if (!built.containsKey(path)) {
                built.put(path, descriptor(path, imported, built));
            }
        });
        try {
            FileDescriptorProto file = FileDescriptorProto.parseFrom(
                    schema.text().contains(";")
                            ? compile(name, schema)
                            : Base64.getDecoder().decode(schema.text().strip()));
            return FileDescriptor.buildFrom(
                    file,
                    file.getDependencyList().stream()
                            .filter(built::containsKey)
                            .map(built::get)
                            .toArray(FileDescriptor[]::new),
                    true);
        } catch (InvalidProtocolBufferException | DescriptorValidationException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static byte[] compile(String name, SchemaText schema) {
        Loader imports = new Loader() {
            @Override
            public ProtoFile load(String path) {
                return find(schema, path)
                        .filter(any -> !WELL_KNOWN.containsKey(path))
                        .map(imported -> parse(path, imported.text()))
                        .orElseGet(() -> CoreLoader.INSTANCE.load(path));
            }

            @Override
            public Loader withErrors(ErrorCollector errors) {
                return this;
            }
        };
        ProtoFile file = parse(name, schema.text());
        try {
            Schema linked = new Linker(imports, new ErrorCollector(), true, true).link(List.of(file));
            return new SchemaEncoder(linked).encode(file).toByteArray();
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static Optional<SchemaText> find(SchemaText schema, String path) {
        return Optional.ofNullable(schema.references().get(path))
                .or(() -> schema.references().values().stream()
                        .flatMap(imported -> find(imported, path).stream())
                        .findFirst());
    }

    private static ProtoFile parse(String name, String text) {
        try {
            return ProtoFile.Companion.get(ProtoParser.Companion.parse(Location.Companion.get(name), text));
        } catch (IllegalStateException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
