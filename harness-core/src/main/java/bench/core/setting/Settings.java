package bench.core.setting;

import bench.core.Subcommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every setting there is. A public constant of one of the groups is all that it takes to be among them. */
public final class Settings {
    /** In the order of the help. */
    private static final List<Class<?>> GROUPS = List.of(
            ObserveSettings.class,
            VersusSettings.class,
            SubjectSettings.class,
            ThroughputSettings.class,
            CapacitySettings.class,
            JobSettings.class,
            JobTopicSettings.class,
            StateSettings.class,
            LoadSettings.class,
            PayloadSettings.class,
            ConditionSettings.class,
            FaultSettings.class,
            TopicSettings.class,
            ClusterSettings.class,
            WorkerSettings.class,
            RunSettings.class);

    public static final List<Setting<?>> ALL =
            GROUPS.stream().flatMap(group -> in(group).stream()).toList();

    private static final Map<String, Setting<?>> BY_NAME =
            ALL.stream().collect(Collectors.toMap(Setting::name, setting -> setting));

    private Settings() {}

    /** In the order of their declarations. */
    public static List<Setting<?>> in(Class<?> group) {
        List<Setting<?>> settings = new ArrayList<>();
        for (java.lang.reflect.Field field : group.getFields()) {
            try {
                if (field.get(null) instanceof Setting<?> setting) {
                    settings.add(setting);
                }
            } catch (IllegalAccessException e) {
                throw new LinkageError("a public constant cannot be read", e);
            }
        }
        return settings;
    }

    /** Those that mean nothing without the user's own job. */
    public static List<Setting<?>> ofJobs() {
        return Stream.of(JobSettings.class, JobTopicSettings.class)
                .flatMap(group -> in(group).stream())
                .toList();
    }

    public static List<Setting<?>> of(Subcommand command) {
        return ALL.stream().filter(setting -> setting.isOf(command)).toList();
    }

    public static List<Setting<?>> with(Trait trait) {
        return ALL.stream().filter(setting -> setting.has(trait)).toList();
    }

    /** Takes a name, or the key of a property, such as {@code producer-property.acks}. */
    public static Optional<Setting<?>> named(String key) {
        return Optional.ofNullable(BY_NAME.get(Options.nameOf(key)));
    }

    public static boolean has(String key, Trait trait) {
        return named(key).filter(setting -> setting.has(trait)).isPresent();
    }
}
