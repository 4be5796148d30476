package bench.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import bench.core.Secrets;
import bench.core.Subcommand;
import bench.core.UsageError;
import bench.core.io.SavedScenario;
import bench.core.setting.ClusterSettings;
import bench.core.setting.FaultSettings;
import bench.core.setting.JobSettings;
import bench.core.setting.Masking;
import bench.core.setting.Options;
import bench.core.setting.RunSettings;
import bench.core.setting.Setting;
import bench.core.setting.Settings;
import bench.core.setting.Trait;
import bench.core.setting.WorkerSettings;
import bench.core.value.Fault;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --from}: a saved result's scenario, under what was typed. */
final class FromOption {

    @Option(
            names = "--from",
            paramLabel = "RESULT",
            description = "Repeat this saved result's scenario. Other options change it.")
    @Nullable
    Path from;

    /** What the file sets, and the command line leaves standing. */
    Options saved(Options typed, Subcommand command, Terminal terminal) {
        if (from == null) {
            return Options.NONE;
        }
        // Another file's login must not go to the saved address, nor to the saved image.
        Options whole = SavedScenario.read(from, command);
        Setting<?> kind = JobSettings.JOBS.stream()
                .filter(option -> whole.values().containsKey(option.name()))
                .findFirst()
                .orElse(JobSettings.JOB);
        List<String> job = whole.values().get(kind.name());
        if (job != null && !typed.displaces(kind.name())) {
            List<String> missing = new ArrayList<>(List.of(kind.flag()));
            missing.addAll(Masking.toGiveAgain(whole.without(key -> typed.displaces(key) || key.equals(kind.name()))));
            throw new UsageError(from + " is of a job, and a saved command is never run. Give "
                    + String.join(" and ", missing) + " again. It was saved as "
                    + Secrets.replaceMasks(shown(kind.name(), job), Secrets.MASK));
        }
        if (!typed.displaces(FaultSettings.FAULT.name())
                && whole.values().getOrDefault(FaultSettings.FAULT.name(), List.of()).stream()
                        .anyMatch(Fault::runsCommand)) {
            throw new UsageError(
                    from
                            + " has a fault with a command, and a saved command is never run. To run it, give each --fault again");
        }
        boolean hasJob = JobSettings.JOBS.stream().map(Setting::name).anyMatch(typed.values()::containsKey);
        Options saved = whole.without(key -> typed.displaces(key)
                || (Settings.named(key).filter(Settings.ofJobs()::contains).isPresent() && !hasJob)
                || (key.equals(JobSettings.PAYLOAD_SERVER.name()) && typed.displaces(JobSettings.PAYLOAD_CONFIG.name()))
                || ((key.equals(ClusterSettings.BOOTSTRAP_SERVER.name()) || key.equals(WorkerSettings.IMAGE.name()))
                        && typed.displaces(ClusterSettings.COMMAND_CONFIG.name())));
        if (List.of("on").equals(saved.values().get(RunSettings.KEEP_AWAKE.name()))) {
            terminal.note("From " + from + ": --keep-awake on");
        }
        Settings.with(Trait.ANNOUNCED).stream()
                .filter(setting -> saved.values().containsKey(setting.name()))
                .forEach(setting -> terminal.note("From " + from + ": " + setting.flag() + " "
                        + shown(setting.name(), requireNonNull(saved.values().get(setting.name())))));
        saved.values().forEach((key, texts) -> {
            if (Options.nameOf(key).equals(JobSettings.JOB_ENV.name())) {
                terminal.note("From " + from + ": --job-env " + key.substring(key.indexOf('.') + 1) + "="
                        + shown(key, texts));
            }
        });
        return saved;
    }

    private static String shown(String key, List<String> texts) {
        return texts.stream().map(text -> Masking.shown(key, text)).collect(joining(" "));
    }
}
