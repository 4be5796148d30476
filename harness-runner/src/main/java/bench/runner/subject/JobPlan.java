package bench.runner.subject;

import bench.api.internal.Payloads;
import bench.core.setting.PayloadSettings;
import bench.core.spec.InputTopics;
import bench.core.spec.JobSpec;
import bench.core.spec.RunSpec;
import bench.producers.JobPayloads;
import bench.producers.JobRecords;
import bench.producers.Records;
import bench.producers.ShapedRecords;
import bench.runner.kafka.Topics;
import bench.runner.registry.RegistryClient;
import bench.runner.scope.ForkScope;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The user's own command, and the inputs that it is sent. */
public record JobPlan(RunSpec spec, JobPayloads payloads) implements SubjectPlan {
    /** Counts on from a random start, since a job may remember the inputs of earlier forks. */
    private static final AtomicInteger FORKS = new AtomicInteger(new SecureRandom().nextInt());

    /** What tells the inputs of a new fork from those of the others. */
    public static int nextFork() {
        return FORKS.getAndIncrement();
    }

    @Override
    public int messageBytes() {
        return spec.job().orElseThrow().inputs().stream()
                        .allMatch(topic -> topic.file().isEmpty())
                ? spec.meanBytes().orElseGet(payloads::meanBytes)
                : payloads.meanBytes();
    }

    @Override
    public Topics openTopics(ForkScope scope) {
        Topics topics = scope.openTopics(spec);
        topics.borrowGroup(true);
        return topics;
    }

    @Override
    public Prepared prepare(ForkScope scope, Topics topics, InputTopics inputs) {
        JobSpec job = spec.job().orElseThrow();
        JobRegistry registry = new JobRegistry(scope, spec);
        RegistryClient client = JobRegistry.client(
                spec,
                registry.url.orElseThrow(),
                topics.name(),
                scope.supervisor().progress()::warn);
        scope.onClose(client::close);
        JobRecords records = new JobRecords(payloads, spec, inputs, nextFork(), client);
        topics.preload(records.preload());
        JobAnswers answers = spec.workload().hasOutputs()
                ? new JobOutputs(scope, this, topics, inputs, new OutputMatcher(spec, records, client, scope.secrets()))
                : job.timedByCommits() ? new JobCommits(scope, inputs) : JobReads.open(scope, inputs);
        return new Prepared(
                ShapedRecords.of(records, spec),
                answers,
                wiring -> new JobSubject(scope, spec, wiring, records, answers, registry));
    }

    @Override
    public Records backgroundRecords(String run) {
        return Records.of(new Payloads(
                run,
                Math.max(PayloadSettings.MIN_MESSAGE_BYTES, messageBytes()),
                List.of(),
                0,
                spec.payload().seed()));
    }
}
