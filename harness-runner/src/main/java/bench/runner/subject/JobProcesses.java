package bench.runner.subject;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import bench.api.internal.Folders;
import bench.core.Text;
import bench.core.result.Finding;
import bench.core.spec.JobSpec;
import bench.core.spec.RunSpec;
import bench.core.value.JobVariables;
import bench.core.value.UsersJob;
import bench.runner.kafka.ClientFiles;
import bench.runner.process.Containers;
import bench.runner.process.CpuLimit;
import bench.runner.process.JobProcess;
import bench.runner.process.Nodes;
import bench.runner.process.RunFailure;
import bench.runner.scope.ForkScope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Starts the instances of the user's job, each with the variables and files that tell it where to work. */
final class JobProcesses implements Instances.Starter<JobProcess> {
    private final ForkScope scope;
    private final RunSpec run;
    private final JobSpec spec;
    private final Map<String, String> variables;
    private final Supplier<Optional<String>> hint;

    /** Takes the variables that all instances share, and what may know why one has failed. */
    JobProcesses(ForkScope scope, RunSpec run, Map<String, String> variables, Supplier<Optional<String>> hint) {
        this.scope = scope;
        this.run = run;
        this.spec = run.job().orElseThrow();
        this.variables = variables;
        this.hint = hint;
    }

    @Override
    public JobProcess start(int number, String role, Optional<JobProcess> dead) {
        UsersJob job = spec.job();
        try {
            Path scratch = Files.createTempDirectory(Nodes.TEMPORARY, "bench-").toAbsolutePath();
            scope.onClose(() -> Folders.delete(scratch));
            Map<String, String> client = new HashMap<>(scope.route().clientProperties());
            run.clientRack().ifPresent(rack -> client.put("client.rack", rack));
            Map<String, String> ours = new HashMap<>(variables);
            ours.put(JobVariables.BOOTSTRAP_SERVERS, requireNonNull(client.get("bootstrap.servers")));
            run.clientRack().ifPresent(rack -> ours.put(JobVariables.CLIENT_RACK, rack));
            ours.put(JobVariables.INSTANCE, Integer.toString(number + 1));
            ours.put(
                    JobVariables.CLIENT_CONFIG,
                    ClientFiles.forJava(client, scratch).toString());
            ours.put(
                    JobVariables.LIBRDKAFKA_CONFIG,
                    ClientFiles.forLibrdkafka(client, scratch).toString());
            Map<String, String> all = JobVariables.with(ours, spec.variables());
            String title = (job.name().equals("job") ? "The job" : "The job " + job.name())
                    + (number == 0 ? "" : " (instance " + (number + 1) + ")");
            String command = job.image()
                    ? Containers.runCommand(job.command(), all, scratch, run.cpuLimit())
                    : run.cpuLimit().map(this::limited).orElse(job.command());
            JobProcess process = new JobProcess(
                    new JobProcess.Launch(
                            title, command, all, scratch, scope.files().log(), hint),
                    scope.supervisor(),
                    scope.secrets());
            scope.onClose(process::close);
            scope.vitals().add(role, process);
            return process;
        } catch (IOException e) {
            throw new RunFailure(Finding.Kind.FAILED, "The job's files could not be written: " + e.getMessage(), e);
        }
    }

    private String limited(double cores) {
        return Stream.concat(
                        CpuLimit.prefix(cores, scope::onClose).stream(),
                        Stream.of("sh", "-c", spec.job().command()))
                .map(Text::quoted)
                .collect(joining(" ", "exec ", ""));
    }
}
