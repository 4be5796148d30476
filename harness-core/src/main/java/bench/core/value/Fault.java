package bench.core.value;

import static java.util.Objects.requireNonNullElse;

import bench.core.Secrets;
import bench.core.ShellCommand;
import bench.core.Text;
import bench.core.UsageError;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One {@code --fault}.
 *
 * @param length how long its process stays down or frozen
 * @param delay what {@code slow-network} adds to a round trip; else zero
 * @param command that of {@code exec}; else empty
 * @param at from the start of the measurement
 */
public record Fault(Kind kind, Duration length, Duration delay, String command, Duration at) {
    /** What a fault is done to. Faults with one target take turns. */
    public enum Target {
        BROKER,
        ENGINE,
        NETWORK,
        OTHER
    }

    public enum Kind {
        KILL_BROKER(Target.BROKER, "10s"),
        STOP_BROKER(Target.BROKER, "10s"),
        FREEZE_BROKER(Target.BROKER, ""),
        ROLLING_RESTART(Target.BROKER, null),
        KILL_ENGINE(Target.ENGINE, "0s"),
        DELETE_POD(Target.ENGINE, "0s"),
        RESTART_ENGINE(Target.ENGINE, null),
        FREEZE_ENGINE(Target.ENGINE, ""),
        ADD_ENGINE(Target.ENGINE, null),
        REMOVE_ENGINE(Target.ENGINE, null),
        CUT_BROKER(Target.NETWORK, ""),
        CUT_NETWORK(Target.NETWORK, ""),
        SLOW_NETWORK(Target.NETWORK, ""),
        RESET_CONNECTIONS(Target.NETWORK, null),
        EXEC(Target.OTHER, "");

        private final Target target;

        /** Empty if it must be given, and null if it may not. */
        private final @Nullable String argument;

        Kind(Target target, @Nullable String argument) {
            this.target = target;
            this.argument = argument;
        }

        public Target target() {
            return target;
        }

        public String word() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public static final ValueType<List<Fault>> LIST = ValueType.of(
            Fault::parseAll, faults -> faults.stream().map(Fault::typed).toList(), true);

    private static final int MAX_FAULTS = 100;
    private static final String FLAG = "--fault";
    private static final Pattern FORM = Pattern.compile("(?s)\\s*([^:@]*?)\\s*(?::(.*))?@(\\s*\\d[\\w. ]*)");
    /** A text with no command in it, although it may be mistyped. */
    private static final Pattern PLAIN =
            Pattern.compile("\\s*(?!exec)[a-z-]*\\s*(?::\\s*[\\d.]*\\s*[a-z]{0,3}){0,2}(?:@[\\w. -]*)?");
    /** What stands before and after a command. */
    private static final Pattern AROUND =
            Pattern.compile("(?s)(\\s*[a-z-]+\\s*:|)(.*?)(@\\s*\\d[\\d.]{0,9} ?[a-z]{1,3}\\s*|)");

    private static List<Fault> parseAll(String flag, List<String> texts) {
        if (texts.size() > MAX_FAULTS) {
            throw UsageError.must(flag, "be given at most " + MAX_FAULTS + " times", texts.size());
        }
        return texts.stream()
                .map(Fault::parse)
                .sorted(Comparator.comparing(Fault::at))
                .toList();
    }

    static Fault parse(String text) {
        String shown = shown(text);
        Matcher form = FORM.matcher(text);
        // Where the time is missing, the end of a command can look like one.
        if (!form.matches() || !shown.endsWith(form.group(3))) {
            throw UsageError.must(FLAG, "be KIND[:ARGUMENT]@TIME, such as kill-broker@20s", shown);
        }
        List<String> words = Stream.of(Kind.values()).map(Kind::word).toList();
        if (!words.contains(form.group(1))) {
            String typed = new ShellCommand(form.group(1)).masked(Secrets::plainMask);
            throw UsageError.must(
                    FLAG, "be one of " + String.join(", ", words), typed + Text.didYouMean(form.group(1), words));
        }
        Kind kind = Kind.values()[words.indexOf(form.group(1))];
        String flag = FLAG + " " + kind.word();
        Duration at = Types.durations("1s", "1h")
                .parse("The time of " + flag, List.of(form.group(3).strip()));
        String argument = requireNonNullElse(form.group(2), requireNonNullElse(kind.argument, ""))
                .strip();
        if (kind.argument == null) {
            if (form.group(2) != null) {
                throw UsageError.must(flag, "have no argument", shown);
            }
            return new Fault(kind, Duration.ZERO, Duration.ZERO, "", at);
        } else if (argument.isEmpty()
                || (kind != Kind.EXEC
                        && (!shown.equals(text) || argument.contains(":") != (kind == Kind.SLOW_NETWORK)))) {
            String example = kind.word()
                    + (kind == Kind.EXEC ? ":./restart.sh" : kind == Kind.SLOW_NETWORK ? ":200ms:3s" : ":3s") + "@20s";
            throw UsageError.must(flag, "have an argument, as in " + example, shown);
        }
        if (kind == Kind.EXEC) {
            return new Fault(kind, Duration.ZERO, Duration.ZERO, argument, at);
        }
        ValueType<Duration> lengths = Types.durations(kind.argument.isEmpty() ? "100ms" : "0s", "100s");
        String[] times = argument.split("\\s*:\\s*", -1);
        Duration delay = times.length == 1
                ? Duration.ZERO
                : Types.durations("1ms", "10s").parse("The delay of " + flag, List.of(times[0]));
        return new Fault(kind, lengths.parse("The length of " + flag, List.of(times[times.length - 1])), delay, "", at);
    }

    /** Whether a text of the option has a command in it, which is never run from a saved file. */
    public static boolean runsCommand(String text) {
        return text.matches("(?s)\\s*" + Kind.EXEC.word() + "\\s*:.*");
    }

    /** The text with its command left out, if it has one. */
    public static String withoutCommand(String text) {
        return runsCommand(text) ? text.replaceFirst("(?s):.*@", ":" + Secrets.MASK + "@") : text;
    }

    /** A text of the option, even a wrong one, with all that may be a command changed. */
    public static String withCommand(String text, UnaryOperator<String> change) {
        Matcher parts = AROUND.matcher(text);
        return !PLAIN.matcher(text).matches() && parts.matches()
                ? parts.group(1) + change.apply(parts.group(2)) + parts.group(3)
                : text;
    }

    /** For a message. */
    public String text() {
        return shown(typed());
    }

    private static String shown(String text) {
        return withCommand(text, command -> new ShellCommand(command).masked(Secrets::plainMask));
    }

    /** From the start of the measurement. */
    public Duration end() {
        return at.plus(length);
    }

    /** As it can be typed again. */
    String typed() {
        return kind.word() + (delay.isZero() ? "" : ":" + Durations.format(delay))
                + (kind.argument == null ? "" : ":" + (kind == Kind.EXEC ? command : Durations.format(length))) + "@"
                + Durations.format(at);
    }
}
