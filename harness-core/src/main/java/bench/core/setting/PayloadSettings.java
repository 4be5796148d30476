package bench.core.setting;

import static bench.core.setting.Trait.ANNOUNCED;
import static bench.core.setting.Trait.BEFORE_COMMIT;
import static bench.core.setting.Trait.COMMON;
import static bench.core.setting.Trait.INCIDENTAL;
import static bench.core.setting.Trait.INPUT_FILE;

import bench.core.value.SizeDistribution;
import bench.core.value.Types;
import bench.core.workload.Stateful;
import java.nio.file.Path;

/** What the messages hold. */
public final class PayloadSettings {
    public static final int MIN_MESSAGE_BYTES = 64;

    public static final Setting<Integer> MESSAGE_SIZE = Setting.option(
                    "message-size", "BYTES", Types.ints(MIN_MESSAGE_BYTES, 64 << 20))
            .help("Bytes of JSON in a message, from 64 to 64 MiB. Default: 200.")
            .is(BEFORE_COMMIT)
            .initially(
                    scenario -> !scenario.has(PayloadSettings.PAYLOAD_FILE)
                            && !scenario.has(JobSettings.PAYLOAD_TOPIC)
                            && !scenario.has(PayloadSettings.MESSAGE_SIZES)
                            && !scenario.has(LoadSettings.REPLAY),
                    "200");

    public static final Setting<SizeDistribution> MESSAGE_SIZES = Setting.option(
                    "message-sizes", "SIZES", SizeDistribution::parse)
            .help(
                    "Sizes that are drawn at random, as BYTES:WEIGHT with spaces or commas between, such as '200:95 10k:5'. A size may be a range, as in 100..500:1.")
            .is(BEFORE_COMMIT)
            .ofLatency();

    public static final Setting<Path> PAYLOAD_FILE = Setting.option("payload-file", "FILE", Types.PATH)
            .help(
                    "Send your own documents: JSON objects one after another, an array of them, or a topic's dump by kcat, rpk or the console consumer, at most 256 MB. A --job also takes lines of text.")
            .is(COMMON, BEFORE_COMMIT, ANNOUNCED, INPUT_FILE);

    public static final Setting<String> PAYLOAD_SEPARATOR = Setting.option(
                    "payload-separator",
                    "TEXT",
                    (flag, texts) -> texts.get(0).isEmpty() ? Types.TEXT.parse(flag, texts) : texts.get(0))
            .help(
                    "What stands between the key and the value in each line of --payload-file, such as ':' or tab; none if the file is no dump. Default: a tab before JSON.")
            .is(BEFORE_COMMIT);

    public static final Setting<Integer> KEY_SIZE = Setting.option("key-size", "BYTES", Types.ints(0, 65_536))
            .help("Bytes of key, at most 65,536; 0 for no key.")
            .is(BEFORE_COMMIT)
            .byDefault("0");

    public static final Setting<String> KEY_DISTRIBUTION = Setting.option(
                    "key-distribution",
                    "KIND",
                    Types.matching(
                            "uniform|zipf:(?=.*[1-9])\\d(\\.\\d{1,6})?",
                            "be uniform, or zipf:S with S above 0 and under 10, such as zipf:1.2"))
            .help(
                    "uniform, or zipf:S such as zipf:1.2: each message has a key, which chooses its partition. Default: the partitions take turns; with --keys, uniform.")
            .initially(scenario -> scenario.has(PayloadSettings.KEYS) && !StateSettings.stateful(scenario), "uniform");

    public static final Setting<Integer> KEYS = Setting.number("keys", 1, 10_000_000)
            .help("Keys that --key-distribution draws from, or that a job counts, at most 10M. Default: 1000.")
            .when(
                    scenario -> scenario.has(KEY_DISTRIBUTION)
                            || SubjectSettings.workload(scenario)
                                    .stateful()
                                    .filter(Stateful::drawsKeys)
                                    .isPresent(),
                    "1000");

    public static final Setting<Long> SEED = Setting.option("seed", "N", Types.longs(Long.MIN_VALUE, Long.MAX_VALUE))
            .help("Seed of content and send times.")
            .is(INCIDENTAL)
            .byDefault("1");

    private PayloadSettings() {}
}
