package bench.runner.subject;

import bench.core.ledger.Ledger;
import bench.core.result.Finding;
import bench.core.spec.RunSpec;
import bench.core.stats.OutputFields;
import bench.core.summary.Count;
import bench.core.summary.Summary;
import bench.core.value.Durations;
import bench.core.value.Fault;
import bench.core.value.JobVariables;
import bench.core.value.Rate;
import bench.producers.JobRecords;
import bench.producers.SendLog;
import bench.producers.Source;
import bench.runner.kafka.JobTraces;
import bench.runner.kafka.Topics;
import bench.runner.process.JobProcess;
import bench.runner.process.RunFailure;
import bench.runner.process.Stall;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import bench.runner.scope.StepListener;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The user's own command. Trial inputs show when it is ready, and when it has gone past the last message. */
final class JobSubject implements Subject, StepListener {
    /** A job that has been silent this long is done with what it has, or is waiting for more. */
    private static final Duration QUIET = Duration.ofMillis(500);

    /** One that reads trials for this long and answers none may be waiting for its batch to fill. */
    private static final Duration BATCH_WAIT = Duration.ofSeconds(2);

    /** A job that makes its own topics has done so by then. */
    private static final Duration UNKNOWN_TOPIC_WAIT = Duration.ofSeconds(5);

    private static final long USUAL_PER_SECOND = 1000;

    private final ForkScope scope;
    private final RunSpec spec;
    private final Wiring wiring;
    private final Ledger ledger;
    private final JobRecords records;
    private final Markers markers;
    private final JobAnswers answers;
    private final JobTraces traces;
    private final JobRegistry registry;
    private final SendLog sends;
    private final Instances<JobProcess> instances;
    private boolean flushesByCount;

    JobSubject(
            ForkScope scope,
            RunSpec spec,
            Wiring wiring,
            JobRecords records,
            JobAnswers answers,
            JobRegistry registry) {
        this.spec = spec;
        this.scope = scope;
        this.wiring = wiring;
        this.ledger = wiring.ledger();
        this.records = records;
        this.answers = answers;
        this.registry = registry;
        this.traces = wiring.topics().traces();
        this.markers = new Markers(ledger.setup().partitions(), records::markersMade);
        wiring.topics().startGroupAtEnd();
        Map<String, String> variables = new HashMap<>(answers.variables());
        variables.put(JobVariables.INPUT_TOPIC, wiring.topic().name());
        variables.put(
                JobVariables.INPUT_TOPICS, String.join(",", records.topics().names()));
        variables.put(JobVariables.GROUP_ID, wiring.topics().group());
        variables.put(JobVariables.PARTITIONS, Integer.toString(wiring.topic().partitions()));
        variables.put(JobVariables.SCHEMA_REGISTRY_URL, registry.url.toString());
        instances = new Instances<>(
                spec.faults(), new JobProcesses(scope, spec, variables, this::untold), Optional.of(traces::members));
        sends = new SendLog(records::expected, answers.offsets());
    }

    /** What it has asked for, and bench was not told of. */
    private Optional<String> untold() {
        return Optional.of(traces.unknownTopics(true))
                .filter(topics -> !topics.isEmpty())
                .map(
                        topics -> "it asked for " + (topics.size() == 1 ? "the topic " : "the topics ")
                                + String.join(", ", topics)
                                + ", of which bench was not told. For one that it reads give --topic or --preload, and for one that it writes --output-topic, --dead-letter-topic or --via")
                .or(registry::lack);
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
    public SendLog sends() {
        return sends;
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
    public boolean flushesByCount() {
        return flushesByCount;
    }

    @Override
    public Map<Integer, List<OutputFields>> outputSample() {
        return answers.sample();
    }

    @Override
    public List<StepListener> listeners() {
        return List.of(answers, this);
    }

    @Override
    public void lostMessages() {
        instances.first().blame();
    }

    @Override
    public void addTo(Summary step) {
        if (step.total.get(Count.MISSING) > 0) {
            untold().ifPresent(why -> step.findings.add(
                    Finding.Kind.MISSING.ofTheJob("Inputs of the job got no output, and " + why + ".")));
        }
    }

    @Override
    public void report() {
        answers.drainTo(ledger, sends, markers, this);
    }

    @Override
    public void awaitReady(Source sender) {
        Duration limit = spec.timing().startTimeout();
        if (spec.faults().instances() > 1) {
            awaitInstances(limit);
        }
        markers.begin();
        sender.sendMarkers();
        if (!awaitAnswers(limit)) {
            throw answers.hopeless()
                    ? failure(Finding.Kind.FAILED, "answered no input", likelyCause())
                    : failure(
                            Finding.Kind.HUNG,
                            "was not ready after " + Durations.format(limit) + " (--start-timeout)",
                            likelyCause());
        }
        sender.apply();
        records.hurryMarkers(0);
        findContainers();
        if (spec.output().keepAwake() && instances.first().hasLeftSession()) {
            scope.supervisor()
                    .progress()
                    .warn(
                            "The job is in a session of its own, where the spinners may not give way to it, so its figures may be too high. Install perl, or give --keep-awake off.");
        }
        // The trials that it has yet to work off would delay the first messages.
        Stall quiet = new Stall(scope.supervisor(), QUIET);
        scope.supervisor()
                .within(
                        limit,
                        () -> sender.finished()
                                && (markers.latestAnswered() || quiet.stalled(markers.answers(), true)));
    }

    private void findContainers() {
        instances.all().forEach(JobProcess::findContainers);
        if (instances.first().hasUnknownContainers()) {
            String remedy = "Give it as --job-image, or use docker compose without a project name.";
            if (spec.faults().hits(Fault.Target.ENGINE)) {
                throw new RunFailure(
                        Finding.Kind.FAILED,
                        "No fault would reach the job, since bench cannot tell which containers are its own. "
                                + remedy);
            }
            scope.supervisor()
                    .progress()
                    .warn("The job's containers are not known, so they are neither measured nor removed. " + remedy);
        }
    }

    /** Returns whether it has answered a trial in every partition. */
    private boolean awaitAnswers(Duration limit) {
        Supervisor supervisor = scope.supervisor();
        Stopwatch waited = supervisor.stopwatch();
        Stall silent = new Stall(supervisor, BATCH_WAIT);
        Stall inVain = new Stall(supervisor, UNKNOWN_TOPIC_WAIT);
        boolean told = false;
        while (!supervisor.within(QUIET, markers::allPartitionsAnswered)
                && !waited.passed(limit)
                && !(markers.answers() == 0 && answers.hopeless())) {
            if (silent.stalled(markers.answers(), wiring.topics().wasRead(wiring.topic()))) {
                fillItsBatch();
            }
            // It need not be stuck, since it may do without that topic.
            if (!told
                    && inVain.stalled(
                            markers.partitionsAnswered(),
                            !traces.unknownTopics(false).isEmpty())) {
                told = true;
                untold().ifPresent(why -> supervisor.progress().warn("The job is not ready, and " + why + "."));
            }
        }
        return markers.allPartitionsAnswered();
    }

    /** At the rate of its load, which it must be able to take. */
    private void fillItsBatch() {
        Rate rate = spec.load().rate();
        records.hurryMarkers(rate.scheduled() ? rate.perSecond() : USUAL_PER_SECOND);
        flushesByCount = true;
    }

    /** Or the first to start would answer for all, and the others would join during the measurement. */
    private void awaitInstances(Duration limit) {
        int count = spec.faults().instances();
        if (!scope.supervisor().within(limit, () -> {
            int members = traces.members().size();
            return members >= count && members % count == 0;
        })) {
            throw failure(
                    Finding.Kind.HUNG,
                    "had no stable group after " + Durations.format(limit),
                    "each of its " + count
                            + " instances must join one consumer group, and on your own cluster that must be $BENCH_GROUP_ID");
        }
    }

    private String likelyCause() {
        Topics.Topic topic = wiring.topic();
        if (markers.answers() > 0) {
            return "it answered trial inputs from " + markers.partitionsAnswered() + " of "
                    + ledger.setup().partitions()
                    + " partitions. It must read them all, and a filter must pass some of the payloads"
                    + (spec.topics().named().inputs().size() > 1
                            ? ". Give --preload too for a --topic whose records it does not answer"
                            : spec.topics().inputs() > 1 ? ". Its topics are in $" + JobVariables.INPUT_TOPICS : "");
        }
        return answers.mismatch()
                .orElseGet(
                        () -> wiring.topics().wasRead(topic)
                                ? "it read, but " + answers.silence()
                                : scope.cluster().process().isPresent()
                                        ? "it never read " + topic.name()
                                                + ". It must take $BENCH_BOOTSTRAP_SERVERS and $BENCH_INPUT_TOPIC, or you must give --job-env, or --broker-port and --topic"
                                        : "it never read " + topic.name() + " in the group $BENCH_GROUP_ID, and "
                                                + answers.silence()
                                                + ". In a group of a fixed name it may be waiting for another arm or another process");
    }

    @Override
    public BooleanSupplier chase(Source sender) {
        return new Chase(sender);
    }

    /**
     * Silence may mean a filter, a loss, a batch that waits to be filled, or a hang. Answers to later inputs tell which.
     * A filter must always give them, or a partition that it had stopped reading would pass for filtered.
     */
    private final class Chase implements BooleanSupplier {
        private final Source sender;
        private final Stall quiet = new Stall(scope.supervisor(), QUIET);
        private final Stall silent = new Stall(scope.supervisor(), flushesByCount ? Duration.ZERO : BATCH_WAIT);
        private final Stall hung = new Stall(scope.supervisor(), spec.timing().stallLimit());
        private final boolean filters = spec.workload().tracking().filters();
        private boolean asked;
        private boolean atTheEnd;

        Chase(Source sender) {
            this.sender = sender;
        }

        @Override
        public boolean getAsBoolean() {
            long signs = ledger.reads() + markers.partitionsAnswered();
            if (atTheEnd) {
                return ledger.caughtUp();
            } else if ((ledger.caughtUp() && !filters) || (asked && markers.allPartitionsAnswered())) {
                atTheEnd = true;
                sender.apply();
                records.hurryMarkers(0);
                ledger.reachedEnd(scope.supervisor().nowMicros());
            } else if (!asked && quiet.stalled(ledger.reads(), ledger.answeredSends() == ledger.sends())) {
                asked = true;
                markers.begin();
                sender.sendMarkers();
            } else if (asked && hung.stalled(signs, true)) {
                int partitions = ledger.setup().partitions();
                throw failure(
                        Finding.Kind.HUNG,
                        "hung",
                        "in " + (partitions - markers.partitionsAnswered()) + " of " + partitions
                                + " partitions it answered nothing " + hung.forHowLong()
                                + ", although it was sent further inputs");
            } else if (silent.stalled(signs, asked) && asked) {
                fillItsBatch();
            }
            return atTheEnd && ledger.caughtUp();
        }
    }
}
