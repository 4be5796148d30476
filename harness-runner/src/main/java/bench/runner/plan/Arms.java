package bench.runner.plan;

import static java.util.stream.Collectors.joining;

import bench.core.Subcommand;
import bench.core.UsageError;
import bench.core.result.Statistic;
import bench.core.setting.Axis;
import bench.core.setting.JobSettings;
import bench.core.setting.LoadSettings;
import bench.core.setting.Matrix;
import bench.core.setting.Options;
import bench.core.setting.Scenario;
import bench.core.setting.Settings;
import bench.core.setting.SubjectSettings;
import bench.core.setting.Trait;
import bench.core.setting.WorkerSettings;
import bench.core.spec.ClusterSpec;
import bench.core.stats.Question;
import bench.core.value.Durations;
import bench.core.value.Rate;
import bench.runner.engine.EngineCatalog;
import bench.runner.engine.EngineDescriptor;
import bench.runner.kafka.Clusters;
import bench.runner.process.Machine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Makes the arms of a versus from its options, and refuses what cannot be paired. */
public final class Arms {
    /** Each has a JVM of a gigabyte, and all are up at once. */
    private static final int MAX_ARMS = 16;

    private Arms() {}

    /** Each framework, at each point. One that is named again is marked as a copy. */
    public static List<Plan> of(Matrix matrix, Question question, UnaryOperator<Scenario> withCommandConfig) {
        List<Axis> varied = matrix.axes();
        if (matrix.effectiveCommand() != Subcommand.RUN) {
            throw new UsageError("versus compares latencies, and this scenario is of "
                    + matrix.effectiveCommand().word() + "; use bench sweep");
        } else if (varied.size() > 1) {
            throw UsageError.must(
                    "--vary", "be given once, so that a difference has one cause", varied.size() + " times");
        }
        Stream.concat(
                        varied.stream().map(Axis::key),
                        matrix.named().values().stream().flatMap(own -> own.values().keySet().stream()))
                .filter(key -> Settings.has(key, Trait.OF_ALL_ARMS))
                .forEach(key -> {
                    throw new UsageError(
                            key + " holds for all arms at once, and cannot differ between them; use bench sweep");
                });
        List<Plan> plans = new Plans()
                .of(
                        matrix.scenarios().stream()
                                .flatMap(point -> copies(timed(point.as(Subcommand.VERSUS), question)).stream())
                                .toList(),
                        withCommandConfig);
        check(plans);
        return plans;
    }

    /** Folders that each hold the same engine are builds of it to compare, and with no --framework a folder's engines are the arms. */
    public static Matrix matrix(Options typed, List<Axis> varied) {
        String key = SubjectSettings.ENGINE_DIR.name();
        List<String> folders = typed.values()
                .getOrDefault(
                        key,
                        varied.stream()
                                .filter(axis -> axis.key().equals(key))
                                .flatMap(axis -> axis.values().stream())
                                .toList());

        List<List<String>> names = folders.stream()
                .map(folder -> EngineCatalog.installed(List.of(folder)).engines().stream()
                        .filter(engine -> engine.folder().equals(Path.of(folder).toAbsolutePath()))
                        .map(EngineDescriptor::name)
                        .toList())
                .distinct()
                .toList();
        Options options = folders.isEmpty()
                ? typed
                : typed.over(new Options(Map.of(
                        SubjectSettings.FRAMEWORK.name(),
                        List.of(names.stream().flatMap(List::stream).collect(joining(","))))));
        return varied.isEmpty() && folders.size() > 1 && names.size() == 1
                ? Matrix.EMPTY.under(
                        Subcommand.RUN.word(), options.without(key::equals), List.of(new Axis(key, folders)))
                : Matrix.EMPTY.under(Subcommand.RUN.word(), options, varied);
    }

    /** Whether the user said how long a round measures. */
    public static boolean timedByUser(Matrix matrix) {
        return matrix.scenarios().stream()
                .anyMatch(arm -> arm.has(LoadSettings.DURATION)
                        || arm.has(LoadSettings.MESSAGES)
                        || arm.has(LoadSettings.REPLAY));
    }

    /** The least that a round measures: half a second, ten for a tail or with workers, or long enough for twice the samples that the metrics need. */
    private static Scenario timed(Scenario arm, Question question) {
        Rate rate = arm.get(LoadSettings.RATE);
        long samples = 2L
                * question.metrics().all().stream()
                        .mapToInt(Statistic::samplesNeeded)
                        .max()
                        .orElseThrow();
        long tenths = 10 * samples / (rate.scheduled() ? rate.perSecond() : 300) + 1;
        Duration usual = Duration.ofMillis(
                Math.max(question.metrics().watchTail() || WorkerSettings.any(arm) ? 10_000 : 500, 100 * tenths));
        return arm.has(LoadSettings.MESSAGES) || arm.has(LoadSettings.REPLAY)
                ? arm
                : arm.withDefault(
                        LoadSettings.DURATION,
                        Durations.format(SubjectSettings.workload(arm).measuredFor(usual)));
    }

    /** The frameworks as they are, and then once more for each name that was repeated. */
    private static List<Scenario> copies(Scenario scenario) {
        List<Scenario> copies = new ArrayList<>(List.of(scenario));
        Map<String, Integer> times = new HashMap<>();
        for (String name : scenario.get(SubjectSettings.FRAMEWORK).split(",", -1)) {
            int copy = times.merge(name.strip(), 1, Integer::sum);
            if (copy > 1) {
                copies.add(JobSettings.forFrameworks(scenario)
                        .with(SubjectSettings.FRAMEWORK, name.strip())
                        .at(scenario.point().and("copy", Integer.toString(copy))));
            }
        }
        return copies;
    }

    private static void check(List<Plan> plans) {
        if (plans.size() < 2 || plans.size() > MAX_ARMS) {
            throw UsageError.must(
                    "versus",
                    "have from 2 to " + MAX_ARMS
                            + " arms, as with --framework client,flink, two of --job, or --vary partitions=3,6",
                    plans.size());

        } else if (plans.stream()
                        .map(plan -> plan.spec().output().keepAwake())
                        .distinct()
                        .count()
                > 1) {
            throw UsageError.must("--keep-awake", "be on or off where arms run on different kinds of cluster", "auto");
        }
        List<ClusterSpec> brokers = plans.stream()
                .map(plan -> Clusters.key(plan.spec()))
                .distinct()
                .map(Clusters.Key::cluster)
                .filter(ClusterSpec::embedded)
                .toList();
        long heaps = 1L
                + brokers.size()
                + plans.stream()
                        .map(Plan::spec)
                        .filter(spec -> spec.job().isEmpty()
                                && spec.workers().isEmpty()
                                && spec.engine().jvm().flags().stream().noneMatch(flag -> flag.startsWith("-Xmx")))
                        .mapToLong(spec -> spec.faults().instances())
                        .sum();
        if (heaps > Machine.memoryGiB()) {
            throw UsageError.must(
                    "versus",
                    "have memory for a heap of 1 GB for each arm, broker and bench itself; use fewer arms, or --engine-jvm-arg=-Xmx400m",
                    Machine.memoryGiB() + " GB for " + heaps + " heaps");
        }
    }
}
