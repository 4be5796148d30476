package bench.runner.subject;

import bench.core.ledger.Delivery;
import bench.core.ledger.Ledger;
import bench.core.ledger.TopicBook;
import bench.core.spec.InputTopics;
import bench.core.spec.RunSpec;
import bench.core.spec.TopicRoles;
import bench.core.stats.OutputFields;
import bench.core.summary.Summary;
import bench.core.value.JobVariables;
import bench.producers.SendLog;
import bench.runner.kafka.Topics;
import bench.runner.process.FailureSource;
import bench.runner.process.Stall;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A job's answers in the topics that it writes, matched to their inputs by key. */
final class JobOutputs implements JobAnswers {
    /** A via that has had no record for so long has all that it will get. */
    private static final Duration VIAS_QUIET = Duration.ofSeconds(2);

    private final Supervisor supervisor;
    private final TopicRoles named;
    private final OutputMatcher matcher;
    private final Outputs outputs;
    private final Optional<Outputs> vias;
    private final Optional<TopicBook> book;
    private final TopicWatch byTopic;

    JobOutputs(ForkScope scope, JobPlan plan, Topics topics, InputTopics inputs, OutputMatcher matcher) {
        RunSpec spec = plan.spec();
        this.named = spec.topics().named();
        this.supervisor = scope.supervisor();
        this.matcher = matcher;
        List<Topics.Topic> answers = topics.outputs();
        List<Topics.Topic> ends = Stream.concat(
                        answers.stream(), topics.named("--dead-letter-topic", named.deadLetters()).stream())
                .toList();
        Duration limit = spec.timing().startTimeout();
        this.outputs = new Outputs(scope, ends, limit, matcher).trimming(topics, plan.messageBytes());
        // With a reader of their own they do not delay the outputs.
        this.vias = Optional.of(topics.named("--via", named.vias()))
                .filter(some -> !some.isEmpty())
                .map(some -> new Outputs(scope, some, limit, matcher));

        this.book = TopicBook.ofJob(
                inputs,
                named,
                answers.stream().map(Topics.Topic::name).toList(),
                scope.cluster().reportsCommits());
        this.byTopic = new TopicWatch(book);
        book.ifPresent(own -> scope.route().onOutput(own::seen));
        vias.filter(any -> !spec.faults().any())
                .ifPresent(read -> read.topics.forEach(via -> scope.watch(topics.trimmer(
                        via,
                        plan.messageBytes(),
                        partition -> book.orElseThrow().doneOffset(via.name(), partition)))));
    }

    @Override
    public Map<String, String> variables() {
        return Map.of(JobVariables.OUTPUT_TOPIC, outputs.topics.get(0).name());
    }

    @Override
    public void drainTo(Ledger ledger, SendLog sends, Markers markers, FailureSource process) {
        book.ifPresent(
                own -> own.forgetBefore(ledger.sends() - ledger.outstanding().held()));
        outputs.drainTo(
                ledger,
                sends,
                seen -> {
                    if (named.deadLetters().contains(seen.sighting().topic())) {
                        ledger.deadLetter(seen.output(), seen.sighting().atMicros());
                    } else {
                        ledger.output(
                                seen.output(),
                                seen.writtenMillis(),
                                seen.sighting().atMicros());
                    }
                },
                marker -> markers.answer((int) (-1 - marker.seq()), marker.answer()));
        vias.ifPresent(own -> own.drainTo(ledger, sends, seen -> {}, marker -> {}));
    }

    @Override
    public List<StepListener> readers() {
        return Stream.<StepListener>concat(Stream.of(outputs), vias.stream()).toList();
    }

    @Override
    public void message(Delivery delivery) {
        byTopic.message(delivery);
    }

    @Override
    public void beforeStep() {
        byTopic.beforeStep();
    }

    /** A via may be a further output, which is written later than the one that is timed. */
    @Override
    public void drained() {
        Stall quiet = new Stall(supervisor, VIAS_QUIET);
        book.ifPresent(own ->
                supervisor.until(() -> own.missingFromVias() == 0 || quiet.stalled(-own.missingFromVias(), true)));
    }

    @Override
    public void addTo(Summary step) {
        byTopic.addTo(step);
        book.flatMap(TopicBook::fanOut).ifPresent(step.findings::add);
    }

    @Override
    public Map<Integer, List<OutputFields>> sample() {
        return matcher.sample();
    }

    @Override
    public Optional<Trials.Mismatch> mismatch() {
        return matcher.mismatch();
    }

    @Override
    public String silence() {
        return OutputMatcher.silence(outputs.topics.get(0).name());
    }
}
