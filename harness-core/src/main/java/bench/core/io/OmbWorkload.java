package bench.core.io;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import bench.core.Subcommand;
import bench.core.Text;
import bench.core.UsageError;
import bench.core.setting.CapacitySettings;
import bench.core.setting.LoadSettings;
import bench.core.setting.Matrix;
import bench.core.setting.Options;
import bench.core.setting.PayloadSettings;
import bench.core.setting.RunSettings;
import bench.core.setting.Setting;
import bench.core.setting.SubjectSettings;
import bench.core.setting.TopicSettings;
import bench.core.value.SizeDistribution;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A workload file of the OpenMessaging Benchmark, as options of ours. A key that cannot be honoured is refused by name. */
public record OmbWorkload(Path file, Map<String, String> keys) {
    /** Any of these tells such a file from a scenario file. */
    static final Set<String> SIGNS = Set.of("partitionsPerTopic", "producersPerTopic", "subscriptionsPerTopic");

    static final String SIZES = "messageSizeDistribution";

    private static final String WARMUP = "warmupDurationMinutes";
    private static final String RATE = "producerRate";
    private static final String RANDOMIZED = "useRandomizedPayloads";
    private static final String PAYLOAD_FILE = "payloadFile";

    private static final Map<String, Setting<?>> NUMBERS = new TreeMap<>(Map.ofEntries(
            entry("partitionsPerTopic", TopicSettings.PARTITIONS),
            entry("messageSize", PayloadSettings.MESSAGE_SIZE),
            entry("subscriptionsPerTopic", SubjectSettings.GROUPS),
            entry("consumerPerSubscription", SubjectSettings.PARALLELISM),
            entry("producersPerTopic", LoadSettings.PRODUCERS),
            entry(RATE, LoadSettings.RATE),
            entry("testDurationMinutes", LoadSettings.DURATION),
            entry(WARMUP, RunSettings.WARMUP)));

    private static final String KEYS = "keyDistributor";

    /** Under RANDOM_NANO that tool picks one of 10,000 keys of ten characters. */
    private static final Map<String, Map<String, List<String>>> KEY_DISTRIBUTORS = Map.of(
            "NO_KEY", Map.of(),
            "RANDOM_NANO",
                    Map.ofEntries(
                            entry(PayloadSettings.KEY_DISTRIBUTION.name(), List.of("uniform")),
                            entry(PayloadSettings.KEYS.name(), List.of("10000")),
                            entry(PayloadSettings.KEY_SIZE.name(), List.of("10"))));

    private static final String TOPICS = "topics";
    private static final String BACKLOG = "consumerBacklogSizeGB";
    private static final int MAX_PARTITIONS = 10_000;

    /** As many as that tool's own files give one topic. It spreads more over several machines. */
    private static final int MAX_CLIENTS = 100;

    /** What the coordinator's usual heap holds, with room for the load that goes on. */
    private static final long MAX_BACKLOG = 1_000_000;

    /** That tool asks only that no backlog grows. */
    private static final String SUSTAINED = "due-read.p50<1s";

    private static final Pattern BUCKET =
            Pattern.compile("(?i)(\\d{1,8}) *([KM]?)B? *- *(\\d{1,8}) *([KM]?)B?:(\\d{1,7})");

    /** With no compression these change no figure, and a backlog is always drained whole. */
    private static final Set<String> WITHOUT_EFFECT = Set.of(
            "name", "backlogDrainRatio", RANDOMIZED, "randomBytesRatio", "randomizedPayloadPoolSize", PAYLOAD_FILE);

    /** Takes the options of its driver file, those of the command line, and where to say what is not as the file has it. */
    public Matrix matrix(Options driver, Options typed, Consumer<String> warn) {
        try {
            keys.keySet().forEach(OmbWorkload::check);
            boolean highest = "0".equals(keys.get(RATE)) && !typed.displaces(LoadSettings.RATE.name());
            Map<String, List<String>> own = new HashMap<>(driver.values());
            NUMBERS.forEach((key, setting) -> {
                boolean replaced = (key.equals(RATE) && highest)
                        || (setting.equals(PayloadSettings.MESSAGE_SIZE) && keys.containsKey(SIZES));
                if (!typed.displaces(setting.name()) && !replaced) {
                    own.put(setting.name(), List.of(number(key, setting)));
                }
            });
            if (keys.containsKey(SIZES)) {
                own.put(PayloadSettings.MESSAGE_SIZES.name(), List.of(sizes()));
            }
            spreadOverTopics(own, typed, note -> warn.accept(file + ": " + note));
            if (highest) {
                own.put(RunSettings.EXPECT.name(), List.of(SUSTAINED));
                Optional.ofNullable(own.remove(LoadSettings.DURATION.name()))
                        .ifPresent(length -> own.put(CapacitySettings.HOLD.name(), length));
            }
            backlog(typed.over(new Options(own)), note -> warn.accept(file + ": " + note))
                    .ifPresent(messages -> own.put(LoadSettings.BACKLOG.name(), List.of(messages)));
            Map<String, List<String>> keyed = KEY_DISTRIBUTORS.get(keys.getOrDefault(KEYS, "NO_KEY"));
            if (keyed == null) {
                throw UsageError.must(
                        KEYS,
                        "be NO_KEY or RANDOM_NANO, since bench draws its keys at random",
                        keys.getOrDefault(KEYS, ""));
            }
            own.putAll(keyed);
            Options options = new Options(own);
            refuseIfContentCounts(typed.over(options));
            return new Matrix((highest ? Subcommand.CAPACITY : Subcommand.RUN).word(), options, Map.of(), List.of());
        } catch (UsageError e) {
            throw new UsageError(file + ": " + e.getMessage());
        }
    }

    /** That tool gives its numbers of clients for each topic. Consumers beyond a topic's partitions would have nothing to read. */
    private void spreadOverTopics(Map<String, List<String>> own, Options typed, Consumer<String> warn) {
        long topics = typed.values().containsKey(TOPICS)
                ? number(typed, TopicSettings.TOPICS)
                : Long.parseLong(digits(TOPICS, "1"));
        long partitions = number(typed.over(new Options(own)), TopicSettings.PARTITIONS);
        if (topics * partitions > MAX_PARTITIONS || topics == 0) {
            throw UsageError.must(
                    "topics times partitionsPerTopic",
                    "be from 1 to " + Text.count(MAX_PARTITIONS) + ", or --topics must be lower",
                    Text.count(topics * partitions));
        } else if (topics == 1) {
            return;
        }
        own.put(TOPICS, List.of(Long.toString(topics)));
        for (Setting<Integer> clients : List.of(LoadSettings.PRODUCERS, SubjectSettings.PARALLELISM)) {
            own.computeIfPresent(clients.name(), (name, each) -> {
                long asked = topics
                        * Math.min(
                                Long.parseLong(each.get(0)),
                                clients.equals(LoadSettings.PRODUCERS) ? Integer.MAX_VALUE : partitions);
                if (asked > MAX_CLIENTS) {
                    warn.accept(MAX_CLIENTS + " clients share the work of " + Text.count(asked) + "; " + clients.flag()
                            + " changes that");
                }
                return List.of(Long.toString(Math.min(MAX_CLIENTS, asked)));
            });
        }
    }

    private Optional<String> backlog(Options all, Consumer<String> warn) {
        long gigabytes = Long.parseLong(digits(BACKLOG, "0"));
        if (gigabytes == 0 || all.displaces(LoadSettings.BACKLOG.name())) {
            return Optional.empty();
        }
        long bytes = Optional.ofNullable(all.values().get(PayloadSettings.MESSAGE_SIZES.name()))
                .map(sizes -> (long) SizeDistribution.parse(SIZES, sizes).mean())
                .orElseGet(() -> all.values().containsKey(PayloadSettings.MESSAGE_SIZE.name())
                        ? number(all, PayloadSettings.MESSAGE_SIZE)
                        : Long.parseLong(digits("messageSize", "1024")));
        long messages = Math.max(1, (gigabytes << 30) / Math.max(1, bytes) / number(all, SubjectSettings.GROUPS));
        if (messages > MAX_BACKLOG) {
            warn.accept("its backlog of " + Text.count(messages) + " messages is cut to " + Text.count(MAX_BACKLOG)
                    + "; --backlog gives up to 10M");
        }
        return Optional.of(Long.toString(Math.min(MAX_BACKLOG, messages)));
    }

    /** That tool sends the middle of each range. */
    private String sizes() {
        return Stream.of(keys.getOrDefault(SIZES, "").split(",", -1))
                .map(bucket -> {
                    Matcher range = BUCKET.matcher(bucket);
                    if (!range.matches()) {
                        throw UsageError.must(SIZES, "have ranges with whole weights, such as \"1KB-4KB\": 3", bucket);
                    }
                    IntToLongFunction end = group -> Long.parseLong(range.group(group))
                            << (10 * " KM".indexOf(range.group(group + 1).toUpperCase(Locale.ROOT)));
                    return Math.max(PayloadSettings.MIN_MESSAGE_BYTES, (end.applyAsLong(1) + end.applyAsLong(3)) / 2)
                            + ":" + range.group(5);
                })
                .filter(size -> !size.matches(".*:0+"))
                .collect(joining(" "));
    }

    private static long number(Options options, Setting<Integer> setting) {
        return setting.type()
                .parse(setting.flag(), requireNonNull(options.values().get(setting.name())));
    }

    /** With a zero in front, that tool's YAML would read it as octal. */
    private String digits(String key, String usual) {
        String value = keys.getOrDefault(key, usual);
        if (!value.matches("0|[1-9][\\d_]*") || value.replace("_", "").length() > 9) {
            throw UsageError.must(key, "be a whole number", keys.containsKey(key) ? value : "no such key");
        }
        return value.replace("_", "");
    }

    private static void check(String key) {
        List<String> known = Stream.of(NUMBERS.keySet(), Set.of(KEYS, TOPICS, BACKLOG, SIZES), WITHOUT_EFFECT)
                .flatMap(Set::stream)
                .sorted()
                .toList();
        if (!known.contains(key)) {
            throw new UsageError("bench cannot honour the key " + key + Text.didYouMean(key, known));
        }
    }

    private String number(String key, Setting<?> setting) {
        String text = digits(key, key.equals(WARMUP) ? "1" : "") + (key.endsWith("Minutes") ? "m" : "");
        var unused = setting.type().parse(key, List.of(text));
        return text;
    }

    private void refuseIfContentCounts(Options all) {
        boolean compressed = Stream.of(LoadSettings.PRODUCER_PROPERTY, TopicSettings.TOPIC_PROPERTY)
                .flatMap(setting -> all.values().getOrDefault(setting.name() + ".compression.type", List.of()).stream())
                .anyMatch(type -> !Set.of("none", "producer", "uncompressed").contains(type.strip()));
        if (compressed && !all.values().containsKey(PayloadSettings.PAYLOAD_FILE.name())) {
            throw new UsageError(
                    "bench cannot honour " + ("true".equalsIgnoreCase(keys.get(RANDOMIZED)) ? RANDOMIZED : PAYLOAD_FILE)
                            + " under compression, since its own messages compress differently; give --payload-file with documents of yours");
        }
    }
}
