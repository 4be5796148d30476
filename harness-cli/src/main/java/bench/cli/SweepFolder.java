package bench.cli;

import static java.util.Objects.requireNonNull;

import bench.core.UsageError;
import bench.core.input.Inputs;
import bench.core.input.SavedFork;
import bench.core.result.Result;
import bench.runner.Sweep;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a result folder holds of each cell of a sweep. */
record SweepFolder(Map<List<Object>, List<SavedFork>> forks) {
    static final SweepFolder NONE = new SweepFolder(Map.of());

    static SweepFolder read(Path folder) {
        return !Files.isDirectory(folder)
                ? NONE
                : new SweepFolder(Inputs.ownResultsIn(folder).sides().get(0).forks().stream()
                        .collect(Collectors.groupingBy(fork -> List.of(fork.name(), fork.point()))));
    }

    /** Refuses a folder whose forks measured something else, which would pass for repeats. */
    static SweepFolder toResume(Path folder, List<Sweep.Cell> cells) {
        SweepFolder found = read(folder);
        for (Sweep.Cell cell : cells) {
            if (found.of(cell).isEmpty() && !found.at(cell).isEmpty()) {
                SavedFork other = found.at(cell).get(0);
                throw new UsageError("--resume must have the settings of " + other.file() + ", which differs in "
                        + String.join(", ", cell.differencesFrom(other)));
            }
        }
        return found;
    }

    private List<SavedFork> at(Sweep.Cell cell) {
        return forks.getOrDefault(List.of(cell.engine().name(), cell.point()), List.of());
    }

    List<SavedFork> of(Sweep.Cell cell) {
        return at(cell).stream()
                .filter(fork -> cell.differencesFrom(fork).isEmpty())
                .toList();
    }

    /** Those that are not invalid. */
    List<SavedFork> sound(Sweep.Cell cell) {
        return of(cell).stream().filter(fork -> !fork.invalid()).toList();
    }

    List<Result> soundResults(List<Sweep.Cell> cells) {
        return cells.stream()
                .flatMap(cell -> sound(cell).stream())
                .map(fork -> requireNonNull(fork.result()))
                .toList();
    }
}
