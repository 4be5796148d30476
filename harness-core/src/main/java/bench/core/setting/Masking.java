package bench.core.setting;

import bench.core.Harmless;
import bench.core.Secrets;
import bench.core.ShellCommand;
import bench.core.UsageError;
import bench.core.value.Fault;
import bench.core.value.JobVariables;
import bench.core.value.Types;
import bench.core.value.UsersJob;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What may be saved or printed of each option. Of a command, a variable or a JVM's property it is only what is known to
 * be harmless. Of the properties of Kafka and the frameworks, whose names say what they hold, it is all but the secrets.
 */
public final class Masking {
    private static final Pattern JVM_VALUE = Pattern.compile("(?s)(-D[^=]*+|-(?:javaagent|agent\\w+):[^=]*+)=(.*)");

    private Masking() {}

    /** One text of an {@link Options} key, with a plain mask for each value that is not saved. */
    public static String shown(String key, String text) {
        return masked(key, text, Secrets::plainMask);
    }

    private static String masked(String key, String text, UnaryOperator<String> mask) {
        UnaryOperator<String> ofCommand = command -> new ShellCommand(command).masked(mask);
        return switch (Settings.named(key).map(Setting::secrecy).orElse(Setting.Secrecy.BY_NAME)) {
            case JOB -> UsersJob.withCommand(text, ofCommand);
            case FAULT -> Fault.withCommand(text, ofCommand);
            case VARIABLE ->
                Harmless.value(key.substring(Options.nameOf(key).length()), JobVariables.marked(text))
                        ? text
                        : mask.apply(text);
            case JVM_FLAG -> {
                Matcher flag = JVM_VALUE.matcher(text);
                yield flag.matches() && !Harmless.value(flag.group(1), flag.group(2))
                        ? flag.group(1) + "=" + mask.apply(flag.group(2))
                        : text;
            }
            case BY_NAME -> Secrets.isSecret(key, text) ? Secrets.MASK : text;
        };
    }

    /** A scenario's JSON with a fingerprint for each value that is not saved. What is masked already stays as it is. */
    public static Map<String, Object> json(Map<String, Object> scenario) {
        Map<String, Object> json = new LinkedHashMap<>(scenario);
        Settings.ALL.stream()
                .filter(setting -> setting.secrecy() != Setting.Secrecy.BY_NAME)
                .forEach(setting ->
                        json.computeIfPresent(setting.jsonField(), (field, value) -> json(setting.name(), value)));
        return json;
    }

    public static String fingerprinted(String key, String text) {
        return masked(key, text, Secrets::fingerprinted);
    }

    private static Object json(String key, Object value) {
        if (value instanceof Map<?, ?> variables) {
            Map<String, Object> masked = new TreeMap<>();
            variables.forEach((name, own) -> masked.put(name.toString(), json(key + "." + name, String.valueOf(own))));
            return masked;
        }
        return value instanceof List<?> texts
                ? texts.stream().map(text -> json(key, String.valueOf(text))).toList()
                : fingerprinted(key, value.toString());
    }

    /** Has all that is not saved of a scenario taken out of logs, with the secrets that its commands inherit. */
    public static void learn(Scenario scenario, Map<String, String> inherited, Secrets secrets) {
        for (Setting<?> setting : Settings.ALL) {
            List<String> texts = scenario.has(setting) ? scenario.texts(setting) : List.of();
            Map<String, String> pairs = setting.holdsPairs() || setting.equals(ClusterSettings.CONNECTION)
                    ? Types.PROPERTIES.parse(setting.flag(), texts)
                    : Map.of();
            secrets.learn(pairs);
            switch (setting.secrecy()) {
                case VARIABLE ->
                    pairs.forEach((name, value) -> secrets.learnVariable(name, JobVariables.marked(value)));
                case JVM_FLAG ->
                    texts.stream()
                            .map(JVM_VALUE::matcher)
                            .filter(Matcher::matches)
                            .forEach(flag -> secrets.learnVariable(flag.group(1), flag.group(2)));
                case JOB ->
                    UsersJob.LIST
                            .parse(setting.flag(), texts)
                            .forEach(job -> secrets.learnCommand(job.command(), inherited));
                case FAULT ->
                    Fault.LIST.parse(setting.flag(), texts).stream()
                            .map(Fault::command)
                            .filter(command -> !command.isEmpty())
                            .forEach(command -> secrets.learnCommand(command, inherited));
                case BY_NAME -> texts.forEach(text -> secrets.learn(Map.of("", text)));
            }
        }
    }

    /** The options that have a mask for a value, as they are typed. */
    public static List<String> toGiveAgain(Options options) {
        return options.values().entrySet().stream()
                .filter(option -> option.getValue().stream().anyMatch(Secrets::hasMask))
                .map(option -> "--" + option.getKey().replaceFirst("(?s)\\.(.*)", " $1=..."))
                .sorted()
                .toList();
    }

    /** Nothing may run with a mask in the place of a value. */
    public static void refuse(List<String> toGiveAgain) {
        if (!toGiveAgain.isEmpty()) {
            throw new UsageError("Commands, and values that may be secrets, are not taken from saved files: give "
                    + String.join(" and ", toGiveAgain) + " again");
        }
    }
}
