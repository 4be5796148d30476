package bench.core.setting;

import static bench.core.setting.Trait.ADDRESS;
import static bench.core.setting.Trait.ANNOUNCED;
import static bench.core.setting.Trait.BEFORE_COMMIT;
import static bench.core.setting.Trait.COMMA_LIST;
import static bench.core.setting.Trait.INCIDENTAL;
import static bench.core.setting.Trait.INPUT_FILE;

import bench.core.value.Types;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The further topics of a job, what each is sent, and the schemas of their records. */
public final class JobTopicSettings {
    public static final Setting<List<String>> DEAD_LETTER_TOPIC = Setting.option(
                    "dead-letter-topic", "TOPIC", Types.KAFKA_NAMES)
            .help("Where the job writes the inputs that it fails on. They are counted and timed apart, as unanswered.")
            .is(ANNOUNCED, COMMA_LIST)
            .ofLatency();

    public static final Setting<List<String>> VIA = Setting.option("via", "TOPIC", Types.KAFKA_NAMES)
            .help("A topic between the services of a chain, in the order of their way. Each hop is then timed too.")
            .is(ANNOUNCED, COMMA_LIST)
            .ofLatency();

    public static final Setting<Map<String, Path>> PRELOAD = Setting.option(
                    "preload", "TOPIC=FILE", Types.byTopic(Types.PATH))
            .help(
                    "Fill this compacted topic before the job starts. If it is a --topic too, its records are sent again as updates, which are not timed.")
            .is(INPUT_FILE)
            .ofLatency();

    public static final Setting<Map<String, Path>> TOPIC_PAYLOAD = Setting.option(
                    "topic-payload", "TOPIC=FILE", Types.byTopic(Types.PATH))
            .help("As --payload-file, for one --topic.")
            .is(INPUT_FILE, BEFORE_COMMIT)
            .ofLatency();

    public static final Setting<Map<String, Integer>> TOPIC_SHARE = Setting.option(
                    "topic-share", "TOPIC=N", Types.byTopic(Types.ints(1, 1000)))
            .help("The weight of one --topic in the rate, from 1 to 1,000. Default: 1.")
            .is(BEFORE_COMMIT)
            .ofLatency();

    public static final Setting<Map<String, String>> TOPIC_KEY = Setting.option(
                    "topic-key", "TOPIC=FIELD", Types.byTopic(Types.TEXT))
            .help("As --key-field, for one --topic or --preload.")
            .ofLatency();

    public static final Setting<String> PAYLOAD_SCHEMA = Setting.option("payload-schema", "FILE", Types.TEXT)
            .help(
                    "An Avro schema, or a .proto file with #Message unless it is the first. The JSON payloads are sent in the Schema Registry's wire format.")
            .is(INPUT_FILE, BEFORE_COMMIT)
            .ofLatency();

    public static final Setting<Map<String, String>> TOPIC_SCHEMA = Setting.option(
                    "topic-schema", "TOPIC=FILE", Types.byTopic(Types.TEXT))
            .help("As --payload-schema, for one topic. For one that the job writes, it is only registered.")
            .is(INPUT_FILE, BEFORE_COMMIT)
            .ofLatency();

    public static final Setting<URI> SCHEMA_REGISTRY = Setting.option("schema-registry", "URL", Types.URL)
            .help(
                    "Your own Schema Registry, with USER:PASSWORD@ if it needs a login. Default: bench serves one for each fork.")
            .is(ANNOUNCED, ADDRESS)
            .ofLatency();

    public static final Setting<Integer> SCHEMA_REGISTRY_PORT = Setting.option(
                    "schema-registry-port", "PORT", Types.ints(1, 65_535))
            .help("The port of the registry that bench serves, on 127.0.0.1. Default: a free one.")
            .is(INCIDENTAL)
            .ofLatency();

    private JobTopicSettings() {}
}
