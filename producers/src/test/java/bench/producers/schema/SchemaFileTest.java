package bench.producers.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import bench.core.UsageError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaFileTest {
    private static final String ORDER = """
        {"type": "record", "name": "Order", "fields": [
          {"name": "id", "type": "string"},
          {"name": "quantity", "type": "int", "default": 1},
          {"name": "note", "type": ["null", "string"]},
          {"name": "kind", "type": {"type": "enum", "name": "Kind", "symbols": ["WEB", "SHOP"]}, "default": "WEB"},
          {"name": "price", "type": ["null", {"type": "bytes", "logicalType": "decimal", "precision": 4, "scale": 2}]},
          {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}, "default": 0}]}""";

    @TempDir
    Path folder;

    private final ListedSchemas registry = new ListedSchemas();

    private SchemaFile schema(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name.replaceFirst("#.*", "")), text);
        return new SchemaFile("The schema", folder.resolve(name).toString());
    }

    private byte[] encoded(SchemaFile schema, String json) {
        return schema.encoderFor("t", registry).apply(json.replace('\'', '"').getBytes(UTF_8));
    }

    private String decoded(byte[] value) {
        return new String(new ValueDecoder(registry).asJson(value), UTF_8)
                .replace('"', '\'')
                .replace(" ", "");
    }

    /** The bytes are worked out from Avro's specification. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        {'id':'a'}                                            | 0261 02 00 00 00 00
        {'id':'a','quantity':-2,'note':'b','kind':'SHOP'}     | 0261 03 020262 02 00 00
        {'id':'a','note':{'string':'b'}}                      | 0261 02 020262 00 00 00
        {'id':'a','price':1.5,'at':'1970-01-01T00:00:00.002Z'} | 0261 02 00 00 02040096 04
        """)
    void jsonAsPeopleWriteItBecomesAvro(String json, String hex) throws IOException {
        assertThat(HexFormat.of().formatHex(encoded(schema("o.avsc", ORDER), json)))
                .isEqualTo("0000000001" + hex.replace(" ", ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        {}                          | id is missing
        {'id':'a','quantty':2}      | no field quantty (did you mean quantity?)
        {'id':'a','quantity':1.5}   | quantity must be of the type int
        {'id':'a','quantity':3e10}  | quantity must be of the type int
        {'id':'a','kind':'web'}     | kind must be one of WEB, SHOP
        {'id':'a','price':1.234}    | price must have at most 4 digits
        """)
    void documentThatWouldBeSentChangedIsRefusedByItsField(String json, String message) {
        assertThatThrownBy(() ->
                        schema("o.avsc", ORDER).check(json.replace('\'', '"').getBytes(UTF_8), "record 1"))
                .hasMessageContaining(message);
    }

    @Test
    void avroIsReadBackWithoutTheWrappersOfItsUnions() throws IOException {
        assertThat(decoded(encoded(schema("o.avsc", ORDER), "{'id':'a','note':'b'}")))
                .startsWith("{'id':'a','quantity':1,'note':'b','kind':'WEB'");
    }

    @Test
    void protobufHasTheIndexesOfItsMessageAndMayImport() throws IOException {
        Files.writeString(
                folder.resolve("money.proto"), "syntax = \"proto3\"; package shop; message Money { int64 cents = 1; }");
        String text = """
        syntax = "proto3";
        package shop;
        import "money.proto";
        import "google/protobuf/timestamp.proto";
        message First { string id = 1; }
        message Second {
          message Order { string order_id = 1; Money total = 2; map<string, int32> items = 3; google.protobuf.Timestamp at = 4; optional bool gift = 5; }
        }""";

        assertThat(HexFormat.of().formatHex(encoded(schema("o.proto", text), "{'id':'a'}")))
                .isEqualTo("0000000001" + "00" + "0a0161");
        byte[] order = encoded(
                schema("o.proto#Order", text),
                "{'orderId':'a','total':{'cents':5},'items':{'x':1},'at':'2026-01-01T00:00:00Z','gift':false}");
        assertThat(HexFormat.of().formatHex(order)).startsWith("0000000002" + "040200" + "0a0161" + "12020805");
        assertThat(decoded(order))
                .isEqualTo(
                        "{'order_id':'a','total':{'cents':'5'},'items':{'x':1},'at':'2026-01-01T00:00:00Z','gift':false}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        o.avsc        | {"type": "recrod"}                              | is not an Avro schema
        o.avsc        | {"type":                                        | is not an Avro schema
        o.proto       | message A { string id = 1                       | is not a Protobuf schema
        o.proto       | syntax = "proto3"; message A { B b = 1; }       | unable to resolve B
        o.proto#Ordr  | syntax = "proto3"; message Order {}             | did you mean Order?
        o.proto       | import "gone.proto"; message A {}               | imports gone.proto
        o.proto       | import "o.proto"; message A {}                  | none in a circle
        """)
    void brokenSchemaIsRefusedWithItsCause(String name, String text, String message) {
        assertThatThrownBy(() -> schema(name, text))
                .isInstanceOf(UsageError.class)
                .hasMessageContaining(message);
    }

    @Test
    void valueInNoKnownFormatStaysAsItIs() {
        byte[] value = {0, 0, 0, 0, 9, 1};

        assertThat(new ValueDecoder(registry).asJson(value)).isEqualTo(value);
    }
}
