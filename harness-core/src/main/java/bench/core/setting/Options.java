package bench.core.setting;

import bench.core.Subcommand;
import bench.core.Text;
import bench.core.UsageError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Options as they were typed, from one source. A property has a key of its own, such as {@code
 * producer-property.linger.ms}, so that it can be replaced or varied alone.
 */
public record Options(Map<String, List<String>> values) {
    public static final Options NONE = new Options(Map.of());

    /** Those that a file may have. */
    public static final List<Setting<?>> ALL = Settings.ALL.stream()
            .filter(setting -> setting.isOf(Subcommand.SWEEP) || setting.isOf(Subcommand.VERSUS))
            .toList();

    private static final List<String> SUBJECTS = Stream.concat(
                    Stream.of(SubjectSettings.FRAMEWORK), JobSettings.JOBS.stream())
            .map(Setting::name)
            .toList();

    private static final List<String> IN_A_RECORDING = Stream.of(
                    LoadSettings.RATE, LoadSettings.DURATION, LoadSettings.MESSAGES, PayloadSettings.MESSAGE_SIZE)
            .map(Setting::name)
            .toList();

    /** Two ways to say one thing, of which the later source's counts. */
    private static final List<List<String>> RIVALS = List.of(
            List.of(LoadSettings.MESSAGES.name(), LoadSettings.DURATION.name()),
            List.of(ClusterSettings.KAFKA_VERSION.name(), ClusterSettings.KAFKA_HOME.name()),
            List.of(LoadSettings.RATE.name(), LoadSettings.RATE_PROFILE.name(), LoadSettings.SPEED.name()),
            List.of(LoadSettings.REPLAY.name(), LoadSettings.RATE_PROFILE.name()),
            SUBJECTS,
            List.of(
                    PayloadSettings.MESSAGE_SIZE.name(),
                    PayloadSettings.MESSAGE_SIZES.name(),
                    PayloadSettings.PAYLOAD_FILE.name(),
                    JobSettings.PAYLOAD_TOPIC.name()));

    /** Takes texts by the setting's name, which have passed that setting's check. */
    public static Options of(Map<String, List<String>> typed) {
        Map<String, List<String>> values = new TreeMap<>();
        typed.forEach((name, texts) -> {
            if (holdsProperties(name)) {
                texts.stream()
                        .map(text -> text.split("=", 2))
                        .forEach(pair -> values.put(name + "." + pair[0].strip(), List.of(pair[1])));
            } else {
                values.put(name, texts);
            }
        });
        return new Options(values);
    }

    public static boolean holdsProperties(String name) {
        return Settings.named(name)
                .filter(setting -> setting.holdsPairs() && setting.name().equals(name))
                .isPresent();
    }

    /** The option's name in a key. */
    public static String nameOf(String key) {
        return key.replaceFirst("(?s)\\..*", "");
    }

    /** Throws {@link UsageError}, with the nearest right name, for a key of no option. */
    public static Setting<?> settingOf(String key, List<String> otherKeys) {
        String name = nameOf(key);
        return ALL.stream()
                .filter(setting -> setting.name().equals(name) && (name.equals(key) || holdsProperties(name)))
                .findFirst()
                .orElseThrow(() -> new UsageError("unknown key " + key.replaceFirst("(?s)=.*", "") + " (did you mean "
                        + nearest(key, otherKeys) + "?)"));
    }

    private static String nearest(String key, List<String> otherKeys) {
        String name = nameOf(key);
        List<String> properties =
                ALL.stream().filter(Setting::holdsPairs).map(Setting::name).toList();
        if (!name.equals(key) && !key.contains("=")) {
            return Text.didYouMean(name, properties).isEmpty() && !properties.contains(name + "-property")
                    ? LoadSettings.PRODUCER_PROPERTY.name() + "." + key
                    : Text.nearest(name, properties) + key.substring(name.length());
        }
        return Text.nearest(
                key.replaceFirst("(?s)=.*", ""),
                Stream.concat(ALL.stream().map(Setting::name), otherKeys.stream())
                        .toList());
    }

    /** Whether the key takes a list, to which a varied value is added. */
    public static boolean takesSeveral(String key) {
        return !holdsProperties(nameOf(key)) && settingOf(key, List.of()).type().repeatable();
    }

    /** Whether this source says something in the key's place. */
    public boolean displaces(String key) {
        return rivals(key) || (values.containsKey(LoadSettings.REPLAY.name()) && IN_A_RECORDING.contains(key));
    }

    private boolean rivals(String key) {
        return values.containsKey(key)
                || (values.containsKey(LoadSettings.RATE_PROFILE.name())
                        && LoadSettings.IN_A_PROFILE.stream()
                                .anyMatch(setting -> setting.name().equals(key)))
                || RIVALS.stream()
                        .anyMatch(rivals ->
                                rivals.contains(key) && rivals.stream().anyMatch(values::containsKey));
    }

    /** These options, and those of the base that they leave standing. */
    public Options over(Options base) {
        return over(base, this::displaces);
    }

    /** The same for a varied value, which stands beside the other options as if it had been typed with them. */
    Options variedIn(Options base) {
        return over(base, this::rivals);
    }

    private Options over(Options base, Predicate<String> displaced) {
        Map<String, List<String>> merged = new LinkedHashMap<>(base.values);
        // Where the base has a job beside frameworks, each stays unless it is given again.
        merged.keySet()
                .removeIf(key -> displaced.test(key)
                        && !(SUBJECTS.contains(key)
                                && SUBJECTS.stream()
                                                .filter(base.values::containsKey)
                                                .count()
                                        > 1));
        merged.putAll(values);
        return new Options(merged);
    }

    public Options without(Predicate<String> key) {
        Map<String, List<String>> rest = new LinkedHashMap<>(values);
        rest.keySet().removeIf(key);
        return new Options(rest);
    }

    /** Refuses an option that the command lacks, and a secret that was not saved. */
    public Scenario scenario(Subcommand command) {
        Masking.refuse(Masking.toGiveAgain(this));
        Map<String, List<String>> typed = new HashMap<>();
        values.forEach((key, texts) -> {
            String name = nameOf(key);
            if (Settings.named(name).filter(setting -> setting.isOf(command)).isEmpty()) {
                throw new UsageError("--" + name + " is not an option of " + command.word());
            } else if (name.equals(key)) {
                typed.put(name, texts);
            } else {
                typed.computeIfAbsent(name, unused -> new ArrayList<>())
                        .add(key.substring(name.length() + 1) + "=" + texts.get(0));
            }
        });
        return Scenario.of(command, typed);
    }
}
