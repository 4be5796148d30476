package bench.runner;

import bench.core.UsageError;
import bench.core.compare.Group;
import bench.core.input.SavedFork;
import bench.core.scenario.ClusterSettings;
import bench.core.scenario.Scenario;
import bench.core.scenario.Setting;
import bench.core.scenario.Settings;
import bench.core.sweep.Estimate;
import bench.core.sweep.Point;
import bench.producers.PayloadFile;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The plans of a sweep's points, and the order in which their forks run. */
public final class Sweep {
    /** A framework at a point. */
    public record Cell(Plan plan, EngineDescriptor engine) {
        public Point point() {
            return Point.of(plan.scenario());
        }

        public int forks() {
            return plan.scenario().get(Settings.FORKS);
        }

        /** What a saved fork has set otherwise than this cell will. */
        public List<String> differencesFrom(SavedFork fork) {
            Scenario scenario = plan.scenarioOf(engine);
            Map<String, Object> json = scenario.toJson();
            // A comparison lets these differ, but within one study they make another study.
            Stream<String> exact = Stream.of(
                            Settings.EXPECT,
                            Settings.BOOTSTRAP_SERVER,
                            ClusterSettings.COMMAND_CONFIG,
                            ClusterSettings.TOPIC)
                    .map(Setting::jsonField)
                    .filter(field ->
                            !Objects.equals(json.get(field), fork.scenario().get(field)));
            List<String> keys =
                    new ArrayList<>(Stream.concat(Group.differingSettings(json, fork.scenario()).stream(), exact)
                            .distinct()
                            .toList());
            if (!scenario.has(Settings.REPLICAS)) {
                keys.remove(Settings.REPLICAS.jsonField());
            }
            if (scenario.has(ClusterSettings.TOPIC)) {
                keys.removeAll(List.of(Settings.PARTITIONS.jsonField(), Settings.PARALLELISM.jsonField()));
            }
            return keys;
        }
    }

    /** A fork to run. What a sweep asks of each is worked out once for its cell, since there may be millions. */
    private record Turn(Cell cell, int done, int forks, int cluster, boolean startsBroker, double seconds) {}

    private final List<Cell> cells;
    private final List<Turn> order = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();

    /** Takes how many forks of each cell are done already. */
    public Sweep(List<Cell> cells, ToIntFunction<Cell> done) {
        this.cells = cells;
        Map<List<?>, Integer> clusters = new HashMap<>();
        List<Turn> byCluster = cells.stream()
                .map(cell -> new Turn(
                        cell,
                        done.applyAsInt(cell),
                        cell.forks(),
                        clusters.computeIfAbsent(Study.clusterKey(cell.plan().scenario()), key -> clusters.size()),
                        !cell.plan().scenario().has(Settings.BOOTSTRAP_SERVER),
                        Estimate.forkSeconds(cell.plan().scenario())))
                .sorted(Comparator.comparingInt(Turn::cluster))
                .toList();
        // Every cell has its first fork before any has its second, so that a machine that drifts does so for all alike.
        int rounds = byCluster.stream().mapToInt(Turn::forks).max().orElse(0);
        for (int round = 0; round < rounds; round++) {
            for (Turn turn : byCluster) {
                if (round >= turn.done() && round < turn.forks()) {
                    order.add(turn);
                }
            }
        }
    }

    /** Checks every point before anything starts. */
    public static List<Cell> cellsOf(
            List<Scenario> scenarios, UnaryOperator<Scenario> withCommandConfig, Installation installation) {
        List<Cell> cells = new ArrayList<>();
        Map<Path, List<byte[]>> payloads = new HashMap<>();
        Set<List<Object>> taken = new HashSet<>();
        for (Scenario scenario : scenarios) {
            try {
                Plan plan = Plan.of(
                        withCommandConfig.apply(scenario),
                        installation,
                        file -> payloads.computeIfAbsent(file, PayloadFile::read));
                plan.engines().stream()
                        .map(engine -> new Cell(plan.asVariedFor(engine), engine))
                        .filter(cell -> taken.add(List.of(cell.engine().name(), cell.point())))
                        .forEach(cells::add);
            } catch (UsageError e) {
                throw new UsageError(at(Point.of(scenario)) + e.getMessage());
            }
        }
        return cells;
    }

    private static String at(Point point) {
        return point.values().isEmpty() ? "" : "At " + point.label() + ": ";
    }

    public List<Cell> cells() {
        return cells;
    }

    public int forksLeft() {
        return order.size();
    }

    /** The points that ended with no result to say why. */
    public List<String> failures() {
        return failures;
    }

    public long brokerStarts() {
        return IntStream.range(0, order.size()).filter(this::startsBroker).count();
    }

    public double estimatedSeconds() {
        return IntStream.range(0, order.size()).mapToDouble(this::secondsOf).sum();
    }

    private boolean startsBroker(int index) {
        return order.get(index).startsBroker()
                && (index == 0
                        || order.get(index).cluster() != order.get(index - 1).cluster());
    }

    private double secondsOf(int index) {
        return order.get(index).seconds() + (startsBroker(index) ? Estimate.BROKER_START_SECONDS : 0);
    }

    public void run(Workshop workshop) {
        Set<List<String>> givenUp = new HashSet<>();
        double planned = estimatedSeconds();
        double left = planned;
        Stopwatch elapsed = new Stopwatch();
        try (Study study = new Study(workshop)) {
            for (int index = 0;
                    index < order.size() && !workshop.supervisor().interrupted();
                    left -= secondsOf(index++)) {
                Cell cell = order.get(index).cell();
                List<String> wholePoint = List.of(cell.point().label());
                List<String> thisCell =
                        List.of(cell.point().label(), cell.engine().name());
                if (givenUp.contains(wholePoint) || givenUp.contains(thisCell)) {
                    continue;
                }

                workshop.progress()
                        .note("Run " + (index + 1) + " of " + order.size() + ", "
                                + Estimate.words(index == 0 ? left : left * elapsed.seconds() / (planned - left))
                                + " left: "
                                + (cell.engine().name() + " " + cell.point().label()).strip());
                List<String> atStake = wholePoint;
                try {
                    Plan fitted = study.prepare(cell.plan());
                    atStake = thisCell;
                    study.fork(
                            fitted,
                            cell.engine(),
                            workshop.folder().below(cell.point().folder()));
                } catch (UsageError | RunFailure e) {
                    if (!workshop.supervisor().interrupted()) {
                        givenUp.add(atStake);
                        failures.add(at(cell.point()) + e.getMessage());
                        workshop.progress().failed(at(cell.point()) + e.getMessage());
                    }
                }
            }
        }
    }
}
