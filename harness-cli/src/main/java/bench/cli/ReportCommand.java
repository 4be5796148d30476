package bench.cli;

import bench.cli.report.Report;
import bench.runner.engine.EngineCatalog;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code bench report}. */
@Command(
        name = "report",
        description = "Draw results as one HTML page that opens offline.",
        footer = {
            "",
            "Examples:",
            "  bench report results/today -o report.html",
            "  bench report before/ after/ --svg ranking.svg"
        })
final class ReportCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    InputOptions inputs = new InputOptions();

    @Option(
            names = {"-o", "--out"},
            paramLabel = "FILE",
            description = "The page. Default: report.html, unless only --svg is asked for.")
    @Nullable
    Path page;

    @Option(names = "--svg", paramLabel = "FILE", description = "The ranking chart alone, for a README.")
    @Nullable
    Path svg;

    ReportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Optional<OutputFile> chart = Optional.ofNullable(svg).map(path -> new OutputFile("--svg", path));
        Optional<OutputFile> html = Optional.ofNullable(page == null && svg == null ? Path.of("report.html") : page)
                .map(path -> new OutputFile("--out", path));
        Report report = new Report(
                inputs.compare(List.of()), EngineCatalog.installed(List.of()).names());
        terminal.note(report.conclusion());
        html.ifPresent(file -> terminal.result(List.of(file.write(report.html()).toString())));
        chart.ifPresent(file -> terminal.result(List.of(file.write(report.svg()).toString())));
        return ExitCode.DONE;
    }
}
