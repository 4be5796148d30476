package bench.runner.subject;

import bench.core.result.Finding;
import bench.core.spec.InputTopics;
import bench.core.spec.RunSpec;
import bench.core.summary.Count;
import bench.core.summary.Summary;
import bench.core.value.Durations;
import bench.core.value.JobVariables;
import bench.core.value.Rate;
import bench.runner.kafka.JobTraces;
import bench.runner.process.Stall;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Starts the user's job, and finds by trial inputs when it is ready, why it is not, and whether it flushes by count. */
public final class JobReadiness {
    /** One that reads trials for this long and answers none may be waiting for its batch to fill. */
    private static final Duration BATCH_WAIT = Duration.ofSeconds(2);

    /** A job that makes its own topics has done so by then. */
    private static final Duration UNKNOWN_TOPIC_WAIT = Duration.ofSeconds(5);

    private static final long USUAL_PER_SECOND = 1000;

    /**
     * Where a job is to work.
     *
     * @param variables those that tell it where to answer
     * @param silence what is amiss if it reads and does not answer
     * @param traces nothing where this process does not reach the cluster
     */
    public record Place(
            InputTopics inputs,
            String group,
            Map<String, String> variables,
            String silence,
            JobActivity activity,
            Optional<JobTraces> traces,
            JobRegistry registry) {}

    public final JobLauncher launcher;
    private final ForkScope scope;
    private final Supervisor supervisor;
    private final RunSpec spec;
    private final Place place;
    private final int partitions;
    private boolean flushesByCount;

    public JobReadiness(
            ForkScope scope, RunSpec spec, Place place, Function<JobLauncher.Setup, JobLauncher> launchers) {
        this.scope = scope;
        this.supervisor = scope.supervisor();
        this.spec = spec;
        this.place = place;
        this.partitions = place.inputs().partitions();
        Map<String, String> variables =
                JobVariables.ofInputs(place.inputs().names(), place.inputs().partitionsEach(), place.group());
        variables.putAll(place.variables());
        place.registry().url.ifPresent(url -> variables.put(JobVariables.SCHEMA_REGISTRY_URL, url.toString()));
        this.launcher = launchers.apply(new JobLauncher.Setup(variables, place.activity()::members, this::untold));
    }

    private List<String> unknownTopics(boolean orMade) {
        return place.traces().map(traces -> traces.unknownTopics(orMade)).orElse(List.of());
    }

    /** What it has asked for, and bench was not told of. */
    private Optional<String> untold() {
        return Optional.of(unknownTopics(true))
                .filter(topics -> !topics.isEmpty())
                .map(
                        topics -> "it asked for " + (topics.size() == 1 ? "the topic " : "the topics ")
                                + String.join(", ", topics)
                                + ", of which bench was not told. For one that it reads give --topic or --preload, and for one that it writes --output-topic, --dead-letter-topic or --via")
                .or(place.registry()::lack);
    }

    /** Why inputs may have got no output. */
    public void addTo(Summary step) {
        step.findings.addAll(launcher.findings());
        if (step.total.get(Count.MISSING) > 0) {
            launcher.blame();
            untold().ifPresent(why -> step.findings.add(
                    Finding.Kind.MISSING.ofTheJob("Inputs of the job got no output, and " + why + ".")));
        }
    }

    /** Whether it has been seen to answer only when more inputs come. */
    public boolean flushesByCount() {
        return flushesByCount;
    }

    /** Returns once it has answered a trial in every partition. */
    public void await(Trials trials) {
        Duration limit = spec.timing().startTimeout();
        if (spec.faults().instances() > 1) {
            awaitInstances(limit);
        }
        trials.send();
        if (!awaitAnswers(trials, limit)) {
            throw hopeless(trials)
                    ? launcher.failure(Finding.Kind.FAILED, "answered no input", likelyCause(trials))
                    : launcher.failure(
                            Finding.Kind.HUNG,
                            "was not ready after " + Durations.format(limit) + " (--start-timeout)",
                            likelyCause(trials));
        }
        trials.stop();
        launcher.ready();
        // The trials that it has yet to work off would delay the first messages.
        Stall quiet = new Stall(supervisor, Chase.QUIET);
        supervisor.within(limit, () -> {
            Trials.Answered answered = trials.answered();
            return answered.workedOff() || quiet.stalled(answered.answers(), true);
        });
    }

    private static boolean hopeless(Trials trials) {
        return trials.answered().answers() == 0
                && trials.mismatch().filter(Trials.Mismatch::hopeless).isPresent();
    }

    private boolean awaitAnswers(Trials trials, Duration limit) {
        Stopwatch waited = supervisor.stopwatch();
        Stall silent = new Stall(supervisor, BATCH_WAIT);
        Stall inVain = new Stall(supervisor, UNKNOWN_TOPIC_WAIT);
        BooleanSupplier ready = () -> trials.answered().partitions() == partitions;
        boolean told = false;
        while (!supervisor.within(Chase.QUIET, ready) && !waited.passed(limit) && !hopeless(trials)) {
            Trials.Answered answered = trials.answered();
            // The group of a deployed service is not known, and one that is down must not come back to a flood of
            // trials.
            if (silent.stalled(
                    answered.answers(), !spec.deployed() && place.activity().hasRead())) {
                fillItsBatch(trials);
            }
            // It need not be stuck, since it may do without that topic.
            if (!told
                    && inVain.stalled(
                            answered.partitions(), !unknownTopics(false).isEmpty())) {
                told = true;
                untold().ifPresent(why -> supervisor.progress().warn("The job is not ready, and " + why + "."));
            }
        }
        return ready.getAsBoolean();
    }

    /** At the rate of its load, which it must be able to take. */
    private void fillItsBatch(Trials trials) {
        Rate rate = spec.load().rate();
        trials.hurry(rate.scheduled() ? rate.perSecond() : USUAL_PER_SECOND);
        flushesByCount = true;
    }

    /** Or the first to start would answer for all, and the others would join during the measurement. */
    private void awaitInstances(Duration limit) {
        int count = spec.faults().instances();
        if (!supervisor.within(limit, () -> {
            int members = place.activity().members().size();
            return members >= count && members % count == 0;
        })) {
            throw launcher.failure(
                    Finding.Kind.HUNG,
                    "had no stable group after " + Durations.format(limit),
                    "each of its " + count
                            + " instances must join one consumer group, and on your own cluster that must be $BENCH_GROUP_ID");
        }
    }

    private String likelyCause(Trials trials) {
        String topic = place.inputs().names().get(0);
        Trials.Answered answered = trials.answered();
        if (answered.answers() > 0) {
            return "it answered trial inputs from " + answered.partitions() + " of " + partitions
                    + " partitions. It must read them all, and a filter must pass some of the payloads"
                    + (spec.topics().named().inputs().size() > 1
                            ? ". Give --preload too for a --topic whose records it does not answer"
                            : spec.topics().inputs() > 1 ? ". Its topics are in $" + JobVariables.INPUT_TOPICS : "");
        }
        Optional<String> mismatch = trials.mismatch().map(Trials.Mismatch::why);
        if (spec.deployed()) {
            return "no output answered a trial input. It must be running, have caught up with " + topic
                    + ", and accept the payloads"
                    + mismatch.map(why -> ". Meanwhile " + why).orElse("");
        }
        return mismatch.orElseGet(() -> place.activity().hasRead()
                ? "it read, but " + place.silence()
                : scope.cluster().process().isPresent()
                        ? "it never read " + topic
                                + ". It must take $BENCH_BOOTSTRAP_SERVERS and $BENCH_INPUT_TOPIC, or you must give --job-env, or --broker-port and --topic"
                        : "it never read " + topic + " in the group $BENCH_GROUP_ID, and " + place.silence()
                                + ". In a group of a fixed name it may be waiting for another arm or another process");
    }

    /** For after the last send. A job that stays silent has its batch filled. */
    public Chase chase(Chase.Inputs inputs, Trials trials) {
        Stall silent = new Stall(supervisor, flushesByCount ? Duration.ZERO : BATCH_WAIT);
        return new Chase(supervisor, spec, partitions, inputs, trials, launcher, nothingCame -> {
            if (silent.stalled(0, nothingCame) && !spec.deployed()) {
                fillItsBatch(trials);
            }
        });
    }
}
