package bench.cli;

import bench.core.format.ResultFolder;
import bench.core.result.Result;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.runner.Installation;
import bench.runner.Study;
import bench.runner.Workshop;
import bench.runner.process.Children;
import bench.runner.process.Supervisor;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** What every measuring command does around its study: secrets, the result folder, logs, Ctrl-C and the exit code. */
final class Session {
    private final Terminal terminal;
    private final Scenario scenario;
    private final Supervisor supervisor = new Supervisor();

    /** Comes before the checks, whose errors may quote a secret and whose libraries set up their logging. */
    Session(Terminal terminal, Scenario scenario) {
        this.terminal = terminal;
        this.scenario = scenario;
        Settings.PROPERTIES.forEach(setting -> terminal.secrets().learn(scenario.get(setting)));
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", scenario.get(Settings.VERBOSE) ? "info" : "warn");
        System.setProperty("org.slf4j.simpleLogger.showDateTime", "true");
        System.setProperty("org.slf4j.simpleLogger.dateTimeFormat", "HH:mm:ss.SSS");
    }

    /** Returns the results of the forks that ended. */
    List<Result> conduct(Consumer<Study> work) throws IOException {
        ResultFolder folder = ResultFolder.open(scenario.find(Settings.OUT));
        terminal.logTo(folder.newLog("coordinator"));
        CtrlC.interrupts(supervisor);
        ProgressView view = new ProgressView(terminal);
        try (Children children = new Children(supervisor, terminal.secrets(), scenario.get(Settings.VERBOSE));
                Study study = new Study(
                        new Workshop(Installation.current(), folder, supervisor, children, terminal.secrets(), view))) {
            work.accept(study);
        }
        return view.results();
    }

    int exitCode(List<Result> results) {
        boolean strict = scenario.get(Settings.STRICT);
        if (supervisor.interrupted()) {
            return ExitCode.INTERRUPTED;
        }
        return results.stream()
                        .map(Result::verdict)
                        .anyMatch(verdict -> verdict.invalid()
                                || (strict && !verdict.findings().isEmpty()))
                ? ExitCode.FAILED
                : ExitCode.DONE;
    }
}
