package bench.runner.subject;

import static java.util.stream.Collectors.joining;

import bench.api.internal.Folders;
import bench.core.Text;
import bench.core.result.Finding;
import bench.core.spec.JobSpec;
import bench.core.spec.RunSpec;
import bench.core.value.Fault;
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
import java.util.stream.Stream;

/** Starts the instances of the user's job, each with the variables and files that tell it where to work. */
final class JobProcesses implements JobLauncher {
    private final ForkScope scope;
    private final RunSpec run;
    private final JobSpec spec;
    private final Setup setup;
    private final Instances<JobProcess> instances;

    JobProcesses(ForkScope scope, RunSpec run, Setup setup) {
        this.scope = scope;
        this.run = run;
        this.spec = run.job().orElseThrow();
        this.setup = setup;
        this.instances = new Instances<>(
                run.faults(), (number, role, dead) -> start(number, role), Optional.of(setup.members()));
    }

    @Override
    public void launch() {
        scope.enter("starting the job");
        instances.startAll();
    }

    @Override
    public Instances<?> instances() {
        return instances;
    }

    @Override
    public RunFailure failure(Finding.Kind kind, String what, String cause) {
        return instances.first().failure(kind, what, cause);
    }

    @Override
    public boolean mayHaveJit() {
        return instances.first().mayHaveJit();
    }

    @Override
    public void blame() {
        instances.first().blame();
    }

    @Override
    public void ready() {
        findContainers();
        if (run.output().keepAwake() && instances.first().hasLeftSession()) {
            scope.supervisor()
                    .progress()
                    .warn(
                            "The job is in a session of its own, where the spinners may not give way to it, so its figures may be too high. Install perl, or give --keep-awake off.");
        }
    }

    private void findContainers() {
        instances.all().forEach(JobProcess::findContainers);
        if (instances.all().stream().anyMatch(JobProcess::hasUnknownContainers)) {
            String remedy = "Give it as --job-image, or use docker compose without a project name.";
            if (run.faults().hits(Fault.Target.ENGINE)) {
                throw new RunFailure(
                        Finding.Kind.FAILED,
                        "No fault would reach the job, since bench cannot tell which containers are its own. "
                                + remedy);
            } else if (run.cpuLimit().isPresent()) {
                throw new RunFailure(
                        Finding.Kind.FAILED,
                        "--cpu-limit would hold only Docker's client, and not the job's container. Give it as --job-image.");
            }
            scope.supervisor()
                    .progress()
                    .warn("The job's containers are not known, so they are neither measured nor removed. " + remedy);
        }
    }

    private JobProcess start(int number, String role) {
        UsersJob job = spec.job();
        try {
            Path scratch = Files.createTempDirectory(Nodes.TEMPORARY, "bench-").toAbsolutePath();
            scope.onClose(() -> Folders.delete(scratch));
            Map<String, String> client = new HashMap<>(scope.route().clientProperties());
            run.clientRack().ifPresent(rack -> client.put("client.rack", rack));
            ClientFiles.forJava(client, scratch);
            ClientFiles.forLibrdkafka(client, scratch);
            Map<String, String> all = setup.variablesOf(run, number, client, scratch.toString());
            String command = job.image()
                    ? Containers.runCommand(job.command(), all, scratch, run.cpuLimit())
                    : run.cpuLimit().isPresent() ? limited(run.cpuLimit().get(), scratch) : job.command();
            JobProcess process = new JobProcess(
                    new JobProcess.Launch(
                            job.title(number),
                            command,
                            all,
                            scratch,
                            scope.files().log(),
                            setup.hint()),
                    scope.supervisor(),
                    scope.secrets());
            scope.onClose(process::close);
            scope.vitals().add(role, process);
            return process;
        } catch (IOException e) {
            throw new RunFailure(Finding.Kind.FAILED, "The job's files could not be written: " + e.getMessage(), e);
        }
    }

    /** The command goes in a file, since systemd-run would expand the variables in an argument. */
    private String limited(double cores, Path scratch) throws IOException {
        Path script =
                Files.writeString(scratch.resolve("command.sh"), spec.job().command());
        return Stream.concat(CpuLimit.prefix(cores, scope::onClose).stream(), Stream.of("sh", script.toString()))
                .map(Text::quoted)
                .collect(joining(" ", "exec ", ""));
    }
}
