package bench.core.setting;

import static java.util.stream.Collectors.joining;

import bench.core.Secrets;
import bench.core.UsageError;
import bench.core.value.Fault;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An option, or one property, and the values that a sweep gives it. */
public record Axis(String key, List<String> values) {
    /** The value that leaves the option unset. */
    public static final String DEFAULT = "default";

    public Axis {
        Setting<?> setting = Options.settingOf(key, List.of());
        refuseIfOfTheSweep(key);
        if (Options.holdsProperties(key)) {
            throw new UsageError(key + " must name the property that varies, as in " + key + ".KEY");
        } else if (JobSettings.JOBS.contains(setting)) {
            throw new UsageError(key + " cannot vary; give it several times, each with a name");
        } else if (setting.equals(FaultSettings.FAULT) && values.stream().anyMatch(Fault::runsCommand)) {
            throw new UsageError(
                    "a fault with a command cannot vary, since values name folders; give each a named point in a scenario file");
        } else if (!setting.equals(JobSettings.JOB_ENV)
                && values.stream().anyMatch(value -> Secrets.isSecret(key, value))) {
            throw new UsageError(key + " cannot vary, since values name folders; vary command-config");
        } else if (values.isEmpty() || values.stream().anyMatch(String::isBlank)) {
            throw new UsageError(key + " must have no empty value; " + DEFAULT + " leaves it unset");
        } else if (values.stream().distinct().count() < values.size()) {
            throw UsageError.must(
                    key,
                    "have each value once",
                    values.stream().map(value -> Masking.shown(key, value)).collect(joining(",")));
        }
        if (setting.name().equals(key)) {
            values.stream()
                    .filter(value -> !value.equals(DEFAULT))
                    .forEach(value -> setting.type().parse(setting.flag(), List.of(value)));
        }
        if (setting.equals(LoadSettings.RATE_PROFILE)
                && values.size() > 1
                && values.stream().anyMatch(value -> value.matches("(?!.*\\.\\.)[^,]*:[^,]*"))) {
            throw new UsageError(
                    key
                            + " would vary over single stages. Put each profile in quotes in a scenario file, or write \\, between its stages");
        }
    }

    public static void refuseIfOfTheSweep(String key) {
        if (Settings.has(key, Trait.OF_THE_SWEEP)) {
            throw new UsageError(key + " holds for the whole sweep, and cannot differ between points");
        }
    }

    /** Reads {@code partitions=3,6}. */
    public static Axis parse(String text) {
        String[] parts = text.split("=", 2);
        if (parts.length < 2) {
            throw UsageError.must("--vary", "be NAME=VALUE,VALUE", text.matches("[\\w.-]*") ? text : Secrets.MASK);
        }
        try {
            return new Axis(parts[0].strip().replaceFirst("^--", ""), split(parts[1]));
        } catch (UsageError e) {
            throw new UsageError("--vary: " + e.getMessage());
        }
    }

    /** A backslash keeps a comma inside a value. */
    public static List<String> split(String values) {
        return Arrays.stream(values.split("(?<!\\\\),", -1))
                .map(value -> value.replace("\\,", ",").strip())
                .toList();
    }

    /** What stands for a value in names and tables. One that is not saved goes by its place, as in {@code hidden-2}. */
    String label(String value) {
        return shown(value, "hidden-" + (values.indexOf(value) + 1));
    }

    /** The values for a scenario file, in which no two may be alike. */
    public List<String> saved() {
        return values.stream()
                .map(value -> shown(value, "[hidden:" + (values.indexOf(value) + 1) + "]"))
                .toList();
    }

    private String shown(String value, String mask) {
        return value.equals(DEFAULT) ? value : Secrets.replaceMasks(Masking.shown(key, value), mask);
    }

    Options apply(String value, Options base) {
        boolean several = Options.takesSeveral(key);
        if (value.equals(DEFAULT)) {
            return several ? base : base.without(key::equals);
        }
        Stream<String> fixed = several ? base.values().getOrDefault(key, List.of()).stream() : Stream.empty();
        return new Options(Map.of(key, Stream.concat(fixed, Stream.of(value)).toList())).variedIn(base);
    }
}
