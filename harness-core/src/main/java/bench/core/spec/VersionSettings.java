package bench.core.spec;

import bench.core.UsageError;
import java.nio.file.Path;
import java.util.List;

/** The settings that choose which Kafka the broker and the engines are. */
public final class VersionSettings {
    /** The first release line whose brokers and clients bench runs. */
    public static final String OLDEST = "3.9";

    private static final Setting.Type<KafkaVersion> VERSION = (flag, texts) -> {
        KafkaVersion version =
                new KafkaVersion(Types.matching(KafkaVersion.PATTERN, "be a whole version, such as 4.0.1")
                        .parse(flag, texts));
        if (version.isBefore(OLDEST)) {
            throw UsageError.must(flag, "be " + OLDEST + ".0 or newer", version);
        }
        return version;
    };

    public static final Setting<KafkaVersion> KAFKA_VERSION = new Setting<>(
            "kafka-version",
            "VERSION",
            VERSION,
            null,
            "The embedded broker's version, such as 4.0.1, fetched with your Maven settings. Default: the bundled one.");
    public static final Setting<Path> KAFKA_HOME = new Setting<>(
            "kafka-home",
            "DIR",
            Types.PATH,
            null,
            "Run the embedded broker from this unpacked Kafka, or from this built checkout of it.");
    public static final Setting<KafkaVersion> CLIENT_VERSION = new Setting<>(
            "client-version",
            "VERSION",
            VERSION,
            null,
            "The engine's kafka-clients, and for kstreams its kafka-streams, from 3.9.0. Default: the framework's own.");

    /** No options, and in no result: the jars that take the place of the bundled ones. */
    public static final Setting<List<String>> BROKER_JARS = new Setting<>("broker-jars", "", Types.TEXTS, null, "");

    public static final Setting<List<String>> CLIENT_JARS = new Setting<>("client-jars", "", Types.TEXTS, null, "");

    private VersionSettings() {}
}
