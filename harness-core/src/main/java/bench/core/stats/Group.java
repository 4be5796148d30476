package bench.core.stats;

import static java.util.Objects.requireNonNull;

import bench.core.UsageError;
import bench.core.result.Answers;
import bench.core.result.CapacityResult;
import bench.core.result.Finding;
import bench.core.result.JvmUsage;
import bench.core.result.Point;
import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import bench.core.spec.ClusterSettings;
import bench.core.spec.JobSettings;
import bench.core.spec.Setting;
import bench.core.spec.Settings;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The forks of one side that share a framework and a scenario. None is invalid. */
public record Group(String label, int side, String name, Map<String, String> settings, List<SavedFork> forks) {
    /** Settings that say how a run was conducted or saved, and not what it measured. */
    private static final Set<String> INCIDENTAL = Stream.of(
                    Settings.FRAMEWORK,
                    Settings.FORKS,
                    Settings.SEED,
                    Settings.RAW,
                    Settings.VERBOSE,
                    Settings.STRICT,
                    Settings.EXPECT,
                    Settings.BLOCK_SIZE,
                    Settings.START_TIMEOUT,
                    Settings.STALL_TIMEOUT,
                    Settings.DRAIN_TIMEOUT,
                    Settings.ENGINE_DIR,
                    Settings.BROKER_PORT,
                    JobSettings.PAYLOAD_CONFIG,
                    ClusterSettings.NAME_PREFIX,
                    ClusterSettings.COMMAND_CONFIG,
                    ClusterSettings.ADVERTISE_HOST)
            .map(Setting::jsonField)
            .collect(Collectors.toSet());

    static final String KEEP_AWAKE = Settings.KEEP_AWAKE.jsonField();

    private static final Set<String> TOPIC_NAMES = Set.of("topic", "inputTopic", "outputTopic");
    private static final Set<String> ADDRESSES =
            Set.of("bootstrapServer", "payloadServer", "flinkCluster", "sparkMaster");

    /** What makes two forks repeats of each other, with properties spread out and ports left off. */
    static Map<String, String> settingsOf(SavedFork fork) {
        Map<String, String> settings = fork.verdict() == null ? flatten(fork.scenario()) : settingsOf(fork.scenario());
        if (fork.kind().equals(Result.CAPACITY)) {
            settings.put(
                    Settings.EXPECT.jsonField(), String.valueOf(fork.scenario().get(Settings.EXPECT.jsonField())));
        }
        return settings;
    }

    /** The fields in which two scenarios are not repeats of each other. */
    public static List<String> differingSettings(Map<String, Object> one, Map<String, Object> other) {
        return Grouping.differingKeys(List.of(settingsOf(one), settingsOf(other)));
    }

    private static Map<String, String> settingsOf(Map<String, Object> scenario) {
        Map<String, String> settings = flatten(scenario);
        // Results from before there was a choice.
        settings.putIfAbsent(KEEP_AWAKE, "off");
        settings.keySet().removeIf(key -> INCIDENTAL.contains(key) || TOPIC_NAMES.contains(key));
        settings.replaceAll((key, value) -> ADDRESSES.contains(key) ? value.replaceAll(":\\d+", "") : value);
        return settings;
    }

    private static Map<String, String> flatten(Map<?, ?> json) {
        Map<String, String> flat = new LinkedHashMap<>();
        json.forEach((key, value) -> {
            if (value instanceof Map<?, ?> inner) {
                flatten(inner).forEach((innerKey, innerValue) -> flat.put(key + "." + innerKey, innerValue));
            } else if (value instanceof Number number) {
                flat.put(
                        String.valueOf(key),
                        new BigDecimal(number.toString()).stripTrailingZeros().toPlainString());
            } else if (!(value instanceof List<?> list && list.isEmpty())) {
                flat.put(String.valueOf(key), String.valueOf(value));
            }
        });
        return flat;
    }

    /** Settings, versions and hardware. Where its own forks disagree, every value is given. */
    public Map<String, String> facts() {
        Map<String, Set<String>> values = new LinkedHashMap<>();
        forks.forEach(fork -> flatten(fork.environment())
                .forEach((key, value) -> values.computeIfAbsent(key, unused -> new LinkedHashSet<>())
                        .add(value)));
        Map<String, String> facts = new LinkedHashMap<>(settings);
        values.forEach((key, distinct) -> facts.put(key, String.join(" or ", distinct)));
        return facts;
    }

    public Point point() {
        return forks.get(0).point();
    }

    /** Of capacity searches, the one whose rate is in the middle. */
    public Optional<CapacityResult> middleCapacity() {
        List<CapacityResult> searches = results()
                .flatMap(result -> result.as(CapacityResult.class).stream())
                .sorted(Comparator.comparingLong(result -> result.capacity().rate()))
                .toList();
        return searches.stream().skip(Math.max(0, searches.size() - 1) / 2).findFirst();
    }

    /** Of the forks that were read from our JSON. */
    public Stream<Result> results() {
        return forks.stream().map(SavedFork::result).filter(Objects::nonNull);
    }

    boolean mixesEnvironments() {
        return forks.stream().map(SavedFork::environment).distinct().count() > 1;
    }

    /** One fork's finding taints the group. Nothing for foreign files, which have no verdict. */
    public Optional<Verdict> verdict() {
        List<Verdict> verdicts =
                forks.stream().map(SavedFork::verdict).filter(Objects::nonNull).toList();
        boolean valid = verdicts.stream().allMatch(verdict -> verdict.status().equals(Verdict.VALID));
        return verdicts.isEmpty()
                ? Optional.empty()
                : Optional.of(new Verdict(
                        valid ? Verdict.VALID : Verdict.SUSPECT,
                        verdicts.stream()
                                .flatMap(verdict -> verdict.findings().stream())
                                .toList()));
    }

    /** The verdict on these figures alone: too few samples for p99.9 say nothing against p50. */
    public Optional<Verdict> verdictOn(@Nullable String span, List<Statistic> statistics) {
        if (!hasSamplesFor(span, statistics)) {
            return verdict();
        }
        return verdict().map(whole -> whole.without(Finding.Kind.FEW_SAMPLES));
    }

    private boolean hasSamplesFor(@Nullable String span, List<Statistic> statistics) {
        return span != null
                && forks.stream()
                        .allMatch(fork -> statistics.stream()
                                .allMatch(statistic -> fork.samples(span) >= statistic.samplesNeeded()));
    }

    /** Of all its forks together, if it is a job that is seen from outside. */
    public Optional<Answers> answers() {
        return Answers.total(answersByFork());
    }

    boolean answersFewerThan(Group other) {
        return Answers.fewer(answersByFork(), other.answersByFork());
    }

    private List<Answers> answersByFork() {
        return forks.stream().map(SavedFork::answers).filter(Objects::nonNull).toList();
    }

    /** Empty for another tool's files. */
    String command() {
        return forks.get(0).command();
    }

    public boolean rankable() {
        return verdict().map(Verdict::rankable).orElse(true);
    }

    /** The median over the forks whose JSON has the figure. */
    public Optional<Double> median(Function<Result, Optional<Double>> figure) {
        return medianOf(results()
                .flatMap(result -> figure.apply(result).stream())
                .mapToDouble(Double::doubleValue)
                .toArray());
    }

    private static Optional<Double> medianOf(double[] values) {
        return values.length == 0
                ? Optional.empty()
                : Optional.of(Median.of(values).median());
    }

    /** The engine's CPU time for each message. */
    public Optional<Double> cpuMicros() {
        return median(result -> Optional.ofNullable(result.totals().jvms().get("engine"))
                .map(JvmUsage::cpuPerMessage)
                .map(millis -> millis * 1000));
    }

    /** One value for each fork, or none unless every fork has it. */
    public double[] values(@Nullable String span, Statistic statistic) {
        double[] values = forks.stream()
                .flatMap(fork -> fork.value(span, statistic).stream())
                .mapToDouble(Double::doubleValue)
                .toArray();
        return values.length == forks.size() ? values : new double[0];
    }

    /**
     * The latencies of all its messages together, and the medians of its forks' other figures. Percentiles come from added
     * histograms, or are absent: they cannot be averaged.
     */
    public Map<Statistic, Double> pooled(@Nullable String span) {
        Map<Statistic, Double> pooled = new EnumMap<>(Statistic.class);
        Stream.of(Statistic.values())
                .filter(statistic -> !statistic.ofSpan())
                .forEach(statistic ->
                        medianOf(values(span, statistic)).ifPresent(median -> pooled.put(statistic, median)));
        if (span == null) {
            return pooled;
        }
        List<Figures> figures = forks.stream()
                .map(fork -> requireNonNull(fork.spans().get(span)))
                .toList();
        if (figures.size() == 1) {
            pooled.putAll(figures.get(0).values());
            return pooled;
        }
        double[] means = values(span, Statistic.MEAN);
        if (means.length > 0 && figures.stream().allMatch(one -> one.count() > 0)) {
            pooled.put(
                    Statistic.MEAN,
                    IntStream.range(0, means.length)
                                    .mapToDouble(i -> means[i] * figures.get(i).count())
                                    .sum()
                            / figures.stream().mapToDouble(Figures::count).sum());
        }
        Arrays.stream(values(span, Statistic.MAX)).max().ifPresent(max -> pooled.put(Statistic.MAX, max));
        percentiles(span)
                .ifPresent(percentile -> Arrays.stream(Statistic.values())
                        .forEach(statistic -> statistic
                                .percentile()
                                .ifPresent(rank -> pooled.put(statistic, percentile.applyAsDouble(rank)))));
        return pooled;
    }

    /** Milliseconds at any percentile, if every fork has a histogram. */
    public Optional<DoubleUnaryOperator> percentiles(String span) {
        Histogram sum = new Histogram(3);
        for (SavedFork fork : forks) {
            String encoded = requireNonNull(fork.spans().get(span)).histogram();
            if (encoded == null) {
                return Optional.empty();
            }
            try {
                sum.add(Histogram.fromString(encoded));
            } catch (DataFormatException | RuntimeException e) {
                throw new UsageError(fork.file() + " is damaged: the histogram of " + span + " cannot be decoded");
            }
        }
        long maxMicros =
                Math.round(Arrays.stream(values(span, Statistic.MAX)).max().orElseThrow() * 1000);
        boolean wholeMillis = Span.named(span).map(Span::wholeMillis).orElse(false);
        return Optional.of(rank -> SpanStats.percentile(sum, rank, maxMicros, wholeMillis));
    }
}
