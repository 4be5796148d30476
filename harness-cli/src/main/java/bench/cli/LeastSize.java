package bench.cli;

import static java.util.stream.Collectors.joining;

import bench.core.Subcommand;
import bench.core.Table;
import bench.core.Text;
import bench.core.UsageError;
import bench.core.io.ResultText;
import bench.core.result.Decision;
import bench.core.result.Finding;
import bench.core.result.Point;
import bench.core.result.Result;
import bench.core.setting.CapacitySettings;
import bench.core.setting.ConditionSettings;
import bench.core.setting.FaultSettings;
import bench.core.setting.LoadSettings;
import bench.core.setting.RunSettings;
import bench.core.setting.Scenario;
import bench.core.setting.Setting;
import bench.core.setting.TopicSettings;
import bench.core.stats.LeastSearch;
import bench.core.value.Types;
import bench.runner.experiment.Study;
import bench.runner.fork.Forks;
import bench.runner.plan.Plan;
import bench.runner.plan.Plans;
import bench.runner.process.RunFailure;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code capacity --least}: runs at one rate, in a fresh fork for each size, since a runtime sizes itself as it starts. */
final class LeastSize {
    private static final int MAX_INSTANCES = 16;
    private static final double LIKELY_CORES = 0.5;

    private final Terminal terminal;
    private final Setting<? extends Number> setting;
    private final Scenario run;
    private final NavigableSet<Double> sizes;
    private final Session session;
    private final Plans plans = new Plans();
    private final Table table;
    private final List<String> answers = new ArrayList<>();
    private final List<Decision> decisions = new ArrayList<>();

    /** A size that is given is the largest to try. */
    LeastSize(Terminal terminal, String which, Scenario typed) {
        this.terminal = terminal;
        this.setting = Types.oneOf("cpu-limit", "instances")
                        .parse("--least", List.of(which))
                        .equals("instances")
                ? FaultSettings.INSTANCES
                : ConditionSettings.CPU_LIMIT;
        if (!(typed.has(LoadSettings.RATE) || typed.has(LoadSettings.REPLAY)) || !typed.has(RunSettings.EXPECT)) {
            throw new UsageError(
                    "--least must go with --rate and --expect: it finds the size that holds an objective at one rate");
        }
        if (!typed.get(LoadSettings.RATE).scheduled()) {
            throw UsageError.must("--rate", "be a number with --least", typed.get(LoadSettings.RATE));
        } else if (typed.get(RunSettings.STRICT)) {
            throw new UsageError(
                    "--strict does not go with --least, whose smaller sizes are meant to be suspect; check the size that it finds with bench run --strict");
        }
        Stream.of(CapacitySettings.MAX_RATE, CapacitySettings.HOLD, RunSettings.FORKS, RunSettings.JUNIT)
                .filter(typed::has)
                .forEach(other -> {
                    throw new UsageError(other.flag()
                            + " does not go with --least, which has one run of --duration for each size that it tries");
                });
        this.session = new Session(terminal, typed, summary -> {});
        this.run = session.adopt(typed.as(Subcommand.RUN));
        this.sizes = setting.equals(ConditionSettings.CPU_LIMIT)
                ? LeastSearch.coresUpTo(run.find(ConditionSettings.CPU_LIMIT)
                        .orElse((double) Runtime.getRuntime().availableProcessors()))
                : IntStream.rangeClosed(
                                1,
                                run.find(FaultSettings.INSTANCES)
                                        .orElse(Math.min(MAX_INSTANCES, run.get(TopicSettings.PARTITIONS))))
                        .mapToObj(Double::valueOf)
                        .collect(Collectors.toCollection(TreeSet::new));
        this.table = new Table(List.of("<job", setting.name(), "<outcome"));
    }

    int call(boolean dryRun) throws IOException {
        List<Plan> largest = plansAt(sizes.last());
        if (dryRun) {
            terminal.result(List.of("It tries about "
                    + Text.counted(1 + Math.round(Math.log(sizes.size()) / Math.log(2)), "size") + " up to "
                    + text(sizes.last()) + ", each like this:"));
            return SweepTables.dryRun(terminal, largest, new Study(largest, plan -> 0), SweepFolder.NONE);
        }
        var unused = session.withJars(largest);
        try {
            int exitCode = session.conduct(
                    List.of(),
                    (forks, folder) ->
                            largest.forEach(plan -> search(forks, plan.engine().name())));
            return exitCode == ExitCode.INTERRUPTED || !session.savedAll()
                    ? exitCode
                    : ExitCode.of(Decision.ofAll(decisions.stream()));
        } finally {
            if (!session.results.isEmpty()) {
                terminal.result(Stream.of(answers, List.of(""), table.lines(), session.reportLine())
                        .flatMap(List::stream)
                        .toList());
            }
        }
    }

    private List<Plan> plansAt(double size) {
        return plans.of(run.with(setting, text(size)).at(Point.NONE.and(setting.name(), text(size))));
    }

    private void search(Forks forks, String name) {
        NavigableMap<Double, Decision> tried = new TreeMap<>();
        Optional<Double> least =
                LeastSearch.find(sizes, setting.equals(ConditionSettings.CPU_LIMIT) ? LIKELY_CORES : 1, size -> {
                    tried.put(size, attempt(forks, name, size));
                    return tried.get(size) == Decision.PASSED;
                });
        String objective = String.join(" and ", run.get(RunSettings.EXPECT)) + " at "
                + Text.count(run.get(LoadSettings.RATE).perSecond()) + "/s";
        Map.Entry<Double, Decision> below = tried.lowerEntry(least.orElse(Double.MAX_VALUE));
        String next = below == null
                ? "No smaller one was tried."
                : text(below.getKey()) + (below.getValue() == Decision.FAILED ? " missed it." : " was undecided.");
        answers.add(least.map(size -> "For " + name + ", the least " + setting.flag() + " that holds " + objective
                                + " is " + text(size) + ". ")
                        .orElse("For " + name + ", no " + setting.flag() + " is shown to hold " + objective
                                + " on this machine. ")
                + next);
        decisions.add(least.isPresent() ? Decision.PASSED : tried.lastEntry().getValue());
    }

    /** A job that cannot start or keep up at a size has missed. A run that could not be made ends the search. */
    private Decision attempt(Forks forks, String name, double size) {
        int before = session.results.size();
        new Study(
                        session.withJars(plansAt(size).stream()
                                .filter(plan -> plan.engine().name().equals(name))
                                .toList()),
                        plan -> 0)
                .run(session.supervisor, forks);
        Result result = session.results.size() > before ? session.results.get(before) : null;
        if (result == null
                || (result.verdict().invalid() && result.verdict().jobFailure().isEmpty())) {
            throw new RunFailure(
                    session.supervisor.interrupted() ? Finding.Kind.INTERRUPTED : Finding.Kind.FAILED,
                    "The search ended at " + setting.flag() + " " + text(size) + ", whose run could not be made.");
        }
        table.add(List.of(
                name,
                text(size),
                result.objectives().stream().map(ResultText::objective).collect(joining("; "))));
        return Decision.ofAll(result.objectives().stream().map(Result.Judged::decision));
    }

    private static String text(double size) {
        return BigDecimal.valueOf(size).stripTrailingZeros().toPlainString();
    }
}
