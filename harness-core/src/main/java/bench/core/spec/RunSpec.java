package bench.core.spec;

import bench.core.Subcommand;
import bench.core.result.Moment;
import bench.core.result.Point;
import bench.core.result.Span;
import bench.core.setting.ConditionSettings;
import bench.core.setting.FaultSettings;
import bench.core.setting.JobSettings;
import bench.core.setting.Scenario;
import bench.core.setting.SubjectSettings;
import bench.core.setting.WorkerSettings;
import bench.core.value.FaultPlan;
import bench.core.value.Rate;
import bench.core.value.SizeDistribution;
import bench.core.workload.Workload;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * All that was asked of one fork.
 *
 * @param saved the scenario as its result has it
 * @param engine for a job, only its name and the defaults
 * @param cpuLimit the cores that each instance of the subject may use
 */
public record RunSpec(
        Subcommand command,
        Point point,
        Supplier<Map<String, Object>> saved,
        Workload workload,
        LoadSpec load,
        PayloadSpec payload,
        TopicSpec topics,
        ClusterSpec cluster,
        EngineSpec engine,
        FaultPlan faults,
        Timing timing,
        OutputSpec output,
        Optional<JobSpec> job,
        Optional<WorkerSpec> workers,
        Optional<ThroughputSpec> throughput,
        Optional<CapacitySpec> capacity,
        Optional<ObserveSpec> observe,
        Optional<RelaySpec> relay,
        Optional<Double> cpuLimit) {
    /** Takes the scenario of one framework or job. Whether its settings go together is checked afterwards. */
    public static RunSpec of(Scenario scenario) {
        Optional<Scenario> asked = Optional.of(scenario);
        return new RunSpec(
                scenario.command(),
                scenario.point(),
                scenario::toJson,
                SubjectSettings.workload(scenario),
                LoadSpec.of(scenario),
                PayloadSpec.of(scenario),
                TopicSpec.of(scenario),
                ClusterSpec.of(scenario),
                EngineSpec.of(scenario),
                FaultSettings.plan(scenario),
                Timing.of(scenario),
                OutputSpec.of(scenario),
                asked.filter(JobSettings::any).map(JobSpec::of),
                asked.filter(WorkerSettings::any).map(WorkerSpec::of),
                asked.filter(own -> own.command() == Subcommand.THROUGHPUT).map(ThroughputSpec::of),
                asked.filter(own -> own.command() == Subcommand.CAPACITY).map(CapacitySpec::of),
                asked.filter(own -> own.command() == Subcommand.OBSERVE).map(ObserveSpec::of),
                RelaySpec.of(scenario),
                scenario.find(ConditionSettings.CPU_LIMIT));
    }

    /** Of generated messages. */
    public Optional<Integer> meanBytes() {
        return payload.bytes()
                .map(least -> Math.max(
                        least,
                        payload.sizes()
                                .map(SizeDistribution::mean)
                                .or(() -> load.measured()
                                        .replay()
                                        .map(replay -> replay.recording().meanBytes()))
                                .orElse(0)));
    }

    /** The {@code client.rack} of its consumers, if they are to fetch from the closest replica. */
    public Optional<String> clientRack() {
        return relay.filter(own -> own.network().closest()).map(any -> ZoneSpec.rack(ZoneSpec.OF_CLIENTS));
    }

    /** Whether the fork itself listens on a port that the user chose, so that no other can be up beside it. */
    public boolean listensOnAFixedPort() {
        return relay.flatMap(RelaySpec::port)
                .or(() -> job.flatMap(JobSpec::registryPort))
                .isPresent();
    }

    /** The same, or its broker does. */
    public boolean hasAFixedPort() {
        return listensOnAFixedPort() || cluster.brokers().port().isPresent();
    }

    /** Why its result cannot have a span. */
    public Optional<String> whyAbsent(Span span) {
        Rate rate = load.rate();
        String why = null;
        if (throughput.isPresent()) {
            why = "throughput measures only the rate";
        } else if (observe.isPresent()) {
            why = observe.get().spans().contains(span)
                    ? null
                    : "observe has append-seen, arrival-seen, and with --output-time timestamp, append-output";
        } else if (span.needs(Moment.ARRIVAL)) {
            why = "only observe has arrival";
        } else if (span.endsAtOutput() && !workload.hasOutputs()) {
            why = "only --workload pipeline has outputs";
        } else if (span.needs(Moment.READ) && !workload.showsReads()) {
            why = "a --job is seen by its outputs, in spans such as due-seen";
        } else if (workers.isPresent()
                && workload.hasOutputs()
                && (span.needs(Moment.COMMIT) || span.needs(Moment.READ))) {
            why = "workers follow a pipeline by its outputs alone; use due-seen or append-seen";
        } else if (workers.isPresent() && (span.needs(Moment.COMMIT) || (span == Span.SENT_READ && rate.scheduled()))) {
            why = "workers send no samples that could be joined for it; use due-read or append-read";
        } else if (span.needs(Moment.COMMIT) && !cluster.embedded()) {
            why = "only the embedded broker gives commit";
        } else if (span.needs(Moment.DUE) && !rate.scheduled()) {
            why = "--rate " + rate + " has no due";
        } else if (span.needs(Moment.ACK) && !load.acked()) {
            why = "acks=0 has no ack";
        } else if (span.needs(Moment.APPEND)
                && "CreateTime".equals(topics.properties().get("message.timestamp.type"))) {
            why = "a CreateTime topic has no append";
        }
        return Optional.ofNullable(why);
    }

    /** Its properties may hold secrets. */
    @Override
    public String toString() {
        return command.word() + " " + engine.name();
    }

    /** Whether the subject is the user's image, in pods that bench makes. */
    public boolean runsJobPods() {
        return !cluster.reachable() && job.filter(own -> own.job().image()).isPresent();
    }

    /** Whether the subject is a service that bench neither starts nor touches. */
    public boolean deployed() {
        return job.filter(own -> own.job().deployed()).isPresent();
    }
}
