package bench.core.setting;

import bench.core.Subcommand;
import bench.core.value.Durations;
import bench.core.value.Types;
import bench.core.value.ValueType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One setting. The methods that return it are for its declaration. */
public final class Setting<T> {
    /** What of a value may be saved or printed. {@link Masking} has the rules. */
    enum Secrecy {
        BY_NAME,
        VARIABLE,
        JVM_FLAG,
        JOB,
        FAULT
    }

    /**
     * A default that holds under a condition.
     *
     * @param follows whether {@code --from} works it out again, should the user change what it followed from
     */
    record Default(Predicate<Scenario> when, Function<Scenario, Optional<String>> text, boolean follows) {}

    private final String name;
    private final String label;
    private final ValueType<T> type;
    private final Map<Subcommand, String> otherHelp = new EnumMap<>(Subcommand.class);
    private final Set<Subcommand> commands =
            EnumSet.of(Subcommand.RUN, Subcommand.THROUGHPUT, Subcommand.CAPACITY, Subcommand.VERSUS);
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    private final List<Default> defaults = new ArrayList<>();
    private final List<String> otherFlags = new ArrayList<>();
    private String help = "";
    private Secrecy secrecy = Secrecy.BY_NAME;

    private Setting(String name, String label, ValueType<T> type) {
        this.name = name;
        this.label = label;
        this.type = type;
    }

    /** The label stands for the value in the help. Every command but {@code observe} has it, unless it says otherwise. */
    static <T> Setting<T> option(String name, String label, ValueType<T> type) {
        return new Setting<>(name, label, type);
    }

    static Setting<Integer> number(String name, int min, int max) {
        return option(name, "N", Types.ints(min, max));
    }

    static Setting<Duration> time(String name, String min, String max) {
        return option(name, "TIME", Types.durations(min, max));
    }

    static Setting<Boolean> toggle(String name) {
        return option(name, "", Types.SWITCH).initially(always -> true, "false");
    }

    static Setting<String> kind(String name, String... choices) {
        return option(name, "KIND", Types.oneOf(choices));
    }

    static Setting<Map<String, String>> properties(String owner) {
        return option(owner + "-property", "KEY=VALUE", Types.PROPERTIES);
    }

    /** No option, and in no result: what bench finds out for itself, and hands to its workers. */
    static <T> Setting<T> internal(String name, ValueType<T> type) {
        return option(name, "", type).only();
    }

    Setting<T> help(String text) {
        help = text;
        return this;
    }

    /** Another name for it on a command line. */
    Setting<T> or(String otherName) {
        otherFlags.add("--" + otherName);
        return this;
    }

    Setting<T> is(Trait... more) {
        traits.addAll(List.of(more));
        return this;
    }

    Setting<T> secret(Secrecy kind) {
        secrecy = kind;
        return this;
    }

    Setting<T> only(Subcommand... these) {
        commands.clear();
        commands.addAll(List.of(these));
        return this;
    }

    Setting<T> ofLatency() {
        commands.remove(Subcommand.THROUGHPUT);
        return this;
    }

    Setting<T> observed() {
        commands.add(Subcommand.OBSERVE);
        return this;
    }

    /** A command that has it, and explains it in its own way. */
    Setting<T> in(Subcommand command, String text) {
        commands.add(command);
        otherHelp.put(command, text);
        return this;
    }

    /** The last of its defaults, which the help gives. Of the others, the first that holds counts. */
    Setting<T> byDefault(String text) {
        help += " Default: " + text + ".";
        return initially(always -> true, text);
    }

    Setting<T> when(Predicate<Scenario> condition, String text) {
        return when(condition, scenario -> text);
    }

    Setting<T> when(Predicate<Scenario> condition, Function<Scenario, Object> value) {
        defaults.add(new Default(condition, value.andThen(Setting::text), true));
        return this;
    }

    /** Like {@link #when}, but a saved result keeps the value whatever else is changed. */
    Setting<T> initially(Predicate<Scenario> condition, String text) {
        return initially(condition, scenario -> text);
    }

    Setting<T> initially(Predicate<Scenario> condition, Function<Scenario, Object> value) {
        defaults.add(new Default(condition, value.andThen(Setting::text), false));
        return this;
    }

    Setting<T> unsetIf(Predicate<Scenario> condition) {
        defaults.add(new Default(condition, scenario -> Optional.empty(), false));
        return this;
    }

    private static Optional<String> text(Object value) {
        return Optional.of(value instanceof Duration time ? Durations.format(time) : value.toString());
    }

    Optional<Default> defaultIn(Scenario scenario) {
        return defaults.stream().filter(rule -> rule.when().test(scenario)).findFirst();
    }

    Secrecy secrecy() {
        return secrecy;
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether the short help of a command shows it. One that the command explains in its own way matters there. */
    public boolean isCommonIn(Subcommand command) {
        return has(Trait.COMMON) || otherHelp.containsKey(command);
    }

    public boolean isOf(Subcommand command) {
        return commands.contains(command == Subcommand.EXPLAIN ? Subcommand.RUN : command)
                || (command == Subcommand.SWEEP && Subcommand.SWEPT.stream().anyMatch(commands::contains));
    }

    /** Whether its values are {@code key=value}, each of which can be replaced or varied alone. */
    public boolean holdsPairs() {
        return label.contains("=");
    }

    public String name() {
        return name;
    }

    /** Empty for a switch. */
    public String label() {
        return label;
    }

    public ValueType<T> type() {
        return type;
    }

    public String help(Subcommand command) {
        return otherHelp.getOrDefault(command, help)
                + (type.repeatable() || has(Trait.COMMA_LIST) ? " Repeatable." : "");
    }

    public String flag() {
        return "--" + name;
    }

    public String[] flags() {
        return Stream.concat(Stream.of(flag()), otherFlags.stream()).toArray(String[]::new);
    }

    /** The name in camel case. */
    public String jsonField() {
        return Pattern.compile("-(.)")
                .matcher(name)
                .replaceAll(dash -> dash.group(1).toUpperCase(Locale.ROOT));
    }
}
