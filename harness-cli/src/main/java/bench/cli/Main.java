package bench.cli;

import bench.api.internal.Causes;
import bench.core.Harmless;
import bench.core.MaskKey;
import bench.core.Subcommand;
import bench.core.Text;
import bench.core.UsageError;
import bench.runner.engine.EngineCatalog;
import bench.runner.process.Installation;
import bench.runner.process.RunFailure;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** {@code bench}. */
@Command(
        name = "bench",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        usageHelpWidth = 100,
        sortOptions = false,
        description = "Measures how long after Kafka has a message a streaming framework sees it.",
        footer = {
            "",
            "Examples:",
            "  bench run --framework flink --partitions 6 --rate async",
            "  bench run --framework all",
            "  bench explain --job 'node enrich.js' --payload-file orders.json",
            "  bench versus --framework client,kstreams,flink",
            "  bench sweep --vary partitions=3,6 --vary producer-property.linger.ms=0,5",
            "  bench compare before/ after/",
            "",
            "Exit codes: 0 done or gate passed, 1 run failed or invalid, 2 wrong usage or unreadable input,",
            "3 gate failed, 4 gate undecided, 130 interrupted."
        })
public final class Main {
    private static final String NOT_SHOWN =
            "which is not shown since it may be a secret; put each command and each NAME=VALUE in quotes";

    private Main() {}

    public static void main(String[] args) {
        // Kafka's clients change the case of their own settings by the default locale.
        Locale.setDefault(Locale.US);
        Terminal terminal = Terminal.takeOver();
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, thrown) -> crash(terminal, thrown, List.of(args).contains("--verbose")));
        CommandLine bench = commands(terminal);
        if (args.length == 0) {
            bench.usage(terminal.err());
            System.exit(ExitCode.USAGE);
        }
        int exitCode = execute(bench, args, terminal);
        terminal.flush();
        CtrlC.release();
        System.exit(exitCode);
    }

    private static int execute(CommandLine bench, String[] args, Terminal terminal) {
        try {
            MaskKey.check(System.getenv());
            return bench.execute(PrintedCommand.decrypted(args));
        } catch (UsageError e) {
            return fail(terminal, e, false);
        }
    }

    /** The JVM's own exit on a full heap has the code 3, which here means a regression. Children end with their input. */
    private static void crash(Terminal terminal, Throwable thrown, boolean verbose) {
        try {
            terminal.error(
                    thrown instanceof OutOfMemoryError
                            ? "out of memory; give bench more, as with BENCH_OPTS=-Xmx4g"
                            : "crashed: " + Causes.describe(thrown));
            if (verbose) {
                terminal.trace(thrown);
            }
            terminal.flush();
        } finally {
            Runtime.getRuntime().halt(ExitCode.FAILED);
        }
    }

    static CommandLine commands(Terminal terminal) {
        CommandLine bench = new CommandLine(new Main());
        bench.getCommandSpec().versionProvider(Main::version);
        bench.addSubcommand(new RunCommand(terminal).commandLine())
                .addSubcommand(new ExplainCommand(terminal).commandLine())
                .addSubcommand(new ThroughputCommand(terminal).commandLine())
                .addSubcommand(new ObserveCommand(terminal).commandLine())
                .addSubcommand(new CapacityCommand(terminal).commandLine())
                .addSubcommand(new VersusCommand(terminal).commandLine())
                .addSubcommand(ScenarioOptions.command(new SweepCommand(terminal), Subcommand.SWEEP))
                .addSubcommand(new RecordCommand(terminal))
                .addSubcommand(new CompareCommand(terminal))
                .addSubcommand(new ReportCommand(terminal))
                .addSubcommand(new CompletionCommand());
        return bench.setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .registerConverter(Path.class, Main::path)
                .setOverwrittenOptionsAllowed(true)
                .setParameterExceptionHandler((e, args) -> {
                    terminal.error(describe(e, args));
                    return ExitCode.USAGE;
                })
                .setExecutionStrategy(Main::run)
                .setExecutionExceptionHandler((e, command, parsed) ->
                        fail(terminal, e, parsed.originalArgs().contains("--verbose")));
    }

    private static int run(CommandLine.ParseResult parsed) {
        CommandLine.ParseResult own = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
        Object file = own.matchedPositionalValue(0, null);
        if (file instanceof Path path
                && hasCommand(parsed.originalArgs())
                && !Files.exists(path)
                && !Harmless.value("", path.toString())) {
            throw new ParameterException(
                    own.commandSpec().commandLine(), "no file or folder has the name of the argument, " + NOT_SHOWN);
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    /** A command or a value that lacks its quotes falls apart into arguments. */
    private static boolean hasCommand(List<String> args) {
        return args.stream().anyMatch(arg -> arg.matches("(?s)--(job|job-env|fault)(=.*)?"));
    }

    private static Path path(String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw new CommandLine.TypeConversionException(
                    "this system's locale cannot spell " + text + "; set LC_ALL to one with UTF-8");
        }
    }

    private static String[] version() {
        return Stream.concat(
                        Stream.of("bench " + Installation.version()),
                        EngineCatalog.installed(List.of()).engines().stream()
                                .map(engine -> "  " + engine.name() + " " + engine.value("version")))
                .toArray(String[]::new);
    }

    private static String describe(ParameterException e, String[] args) {
        CommandSpec command = e.getCommandLine().getCommandSpec();
        String help = Text.command(command.parent() == null ? List.of("--help") : List.of(command.name(), "--help"));
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            // The rest is left out: it may be a secret that was meant for a mistyped option.
            String word = unmatched.getUnmatched().get(0).split("=", 2)[0];
            Set<String> known = word.startsWith("-")
                    ? command.optionsMap().keySet()
                    : command.subcommands().keySet();
            if (!word.startsWith("--") && hasCommand(List.of(args))) {
                return "unknown argument, " + NOT_SHOWN + ", or see " + help;
            }
            return KafkaToolOptions.advice(word, command)
                            .orElseGet(() -> "unknown " + (word.startsWith("-") ? "option " : "argument ") + word
                                    + Text.didYouMean(word, known))
                    + "; see " + help;
        }
        return String.valueOf(e.getMessage()).replaceAll("(?s)=.+'", "=...'") + "; see " + help;
    }

    private static int fail(Terminal terminal, Exception e, boolean verbose) {
        boolean ours = e instanceof UsageError || e instanceof RunFailure;
        terminal.error(
                ours
                        ? String.valueOf(e.getMessage())
                        : (e instanceof UncheckedIOException ? e.getMessage() + ": " : "") + Causes.describe(e));
        if (verbose) {
            terminal.trace(e);
        }
        return e instanceof UsageError
                ? ExitCode.USAGE
                : e instanceof RunFailure failure && failure.interrupted() ? ExitCode.INTERRUPTED : ExitCode.FAILED;
    }
}
