package bench.core.io;

import bench.core.Secrets;
import bench.core.TextFiles;
import bench.core.UsageError;
import bench.core.setting.FaultSettings;
import bench.core.setting.JobSettings;
import bench.core.setting.Masking;
import bench.core.setting.Matrix;
import bench.core.setting.Options;
import bench.core.setting.RunSettings;
import bench.core.value.Fault;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** A sweep's own record in its result folder, {@code sweep-N.yaml}: a scenario file with no secret and no command in it. */
public final class SavedSweep {
    private static final Pattern NUMBERED = Pattern.compile("sweep-(\\d{1,9})\\.yaml");

    private SavedSweep() {}

    /** The plan of the last sweep into this folder. */
    public static Optional<Path> latestIn(Path folder) {
        return Optional.of(lastNumber(folder)).filter(number -> number > 0).map(number -> file(folder, number));
    }

    /** The newest folder in the parent whose last sweep was this one. */
    public static Optional<Path> folderOf(Matrix matrix, Path parent) {
        return ResultFolder.namesIn(parent)
                .sorted(Comparator.reverseOrder())
                .map(parent::resolve)
                .filter(folder -> isLatestIn(matrix, folder))
                .findFirst();
    }

    public static void save(Matrix matrix, ResultFolder folder) {
        if (!isLatestIn(matrix, folder.path())) {
            folder.save(file(Path.of(""), lastNumber(folder.path()) + 1).toString(), yaml(matrix));
        }
    }

    /** Whether the folder's plan is all that it takes to go on. */
    public static boolean isWholeIn(Path folder) {
        return latestIn(folder)
                .flatMap(SavedSweep::read)
                .filter(saved -> saved.toGiveAgain().isEmpty())
                .isPresent();
    }

    /** An earlier release may have saved a value that this one masks. */
    private static boolean isLatestIn(Matrix matrix, Path folder) {
        String wanted = yaml(matrix);
        Path file = latestIn(folder).orElse(null);
        return file != null
                && (TextFiles.read(file, file.toString(), true).equals(wanted)
                        || read(file).map(SavedSweep::yaml).equals(Optional.of(wanted)));
    }

    private static Optional<Matrix> read(Path file) {
        try {
            return Optional.of(ScenarioFile.read(file));
        } catch (UsageError damaged) {
            return Optional.empty();
        }
    }

    private static Path file(Path folder, int number) {
        return folder.resolve("sweep-" + number + ".yaml");
    }

    private static int lastNumber(Path folder) {
        return ResultFolder.highestNumber(ResultFolder.namesIn(folder), NUMBERED);
    }

    static String yaml(Matrix matrix) {
        Map<String, Object> root = new LinkedHashMap<>();
        root.put(ScenarioFile.VERSION, ScenarioFile.FORMAT_VERSION);
        root.put(ScenarioFile.COMMAND, matrix.effectiveCommand().word());
        put(root, matrix.fixed().without(RunSettings.OUT.name()::equals));
        List<Map<String, Object>> points = new ArrayList<>();
        matrix.named().forEach((name, own) -> {
            Map<String, Object> point = new LinkedHashMap<>(Map.of(ScenarioFile.NAME, name));
            put(point, own);
            points.add(point);
        });
        Map<String, Object> axes = new LinkedHashMap<>();
        matrix.axes().forEach(axis -> axes.put(axis.key(), new ArrayList<>(axis.saved())));
        if (!points.isEmpty()) {
            root.put(ScenarioFile.POINTS, points);
        }
        if (!axes.isEmpty()) {
            root.put(ScenarioFile.VARY, axes);
        }
        DumperOptions style = new DumperOptions();
        style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        return new Yaml(style).dump(root);
    }

    private static void put(Map<String, Object> into, Options options) {
        Map<String, List<String>> values = new TreeMap<>(options.values());
        values.computeIfPresent(
                FaultSettings.FAULT.name(),
                (key, faults) -> faults.stream().map(Fault::withoutCommand).toList());
        JobSettings.JOBS.forEach(job -> values.computeIfPresent(job.name(), (key, jobs) -> List.of(Secrets.MASK)));
        values.replaceAll((key, texts) ->
                texts.stream().map(text -> Masking.shown(key, text)).toList());
        values.forEach((key, texts) -> into.put(key, texts.size() == 1 ? texts.get(0) : new ArrayList<>(texts)));
    }
}
