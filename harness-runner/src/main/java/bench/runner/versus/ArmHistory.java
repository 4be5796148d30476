package bench.runner.versus;

import static java.util.Objects.requireNonNullElse;

import bench.core.Text;
import bench.core.gate.Fitness;
import bench.core.ledger.SliceBook;
import bench.core.result.Answers;
import bench.core.result.Finding;
import bench.core.result.LinkFigures;
import bench.core.result.OffsetCommits;
import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.Statistic;
import bench.core.result.TopicFigures;
import bench.core.result.Verdict;
import bench.core.result.VersusResult;
import bench.core.stats.Median;
import bench.core.stats.OutputComparison;
import bench.core.stats.OutputFields;
import bench.core.stats.PairedRounds;
import bench.runner.plan.Plan;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The rounds of one arm of a versus, and what they say about its job. */
final class ArmHistory {
    /** More than this share of its messages left out is worth a word. */
    private static final double NOTABLE_STALLS = 0.05;

    final Plan plan;
    private final List<ArmResult> rounds = new ArrayList<>();
    /** For each round that counts, the share of its messages that met a stall. */
    final DoubleSummaryStatistics leftOut = new DoubleSummaryStatistics();

    /** Of the last round alone, since its histograms are large. */
    private Optional<SliceBook> slices = Optional.empty();

    /** Of the last round, by payload. */
    Map<Integer, List<OutputFields>> outputs = Map.of();

    /** How those differ from the baseline's. */
    Optional<OutputComparison.Difference> difference = Optional.empty();

    private Optional<String> mustRunAlone = Optional.empty();

    ArmHistory(Plan plan) {
        this.plan = plan;
    }

    String name() {
        return plan.label();
    }

    void add(ArmResult round, Optional<SliceBook> itsSlices, Map<Integer, List<OutputFields>> itsOutputs) {
        outputs = itsOutputs;
        rounds.add(round);
        slices = itsSlices;
    }

    boolean biasChecked() {
        return rounds.stream().anyMatch(ArmResult::biasChecked);
    }

    /** How long it took in its last round to give one sample; 0 if it gave none. */
    double secondsPerSample() {
        long samples = rounds.isEmpty()
                ? 0
                : last().spans().values().stream()
                        .mapToLong(SpanStats::count)
                        .min()
                        .orElse(0);
        return samples == 0
                ? 0
                : latest().measured().toMillis() / 1000.0 * plan.spec().topics().groups() / samples;
    }

    Optional<Pace> pace() {
        return rounds.stream().map(ArmResult::pace).reduce((earlier, later) -> later);
    }

    ArmResult latest() {
        return rounds.get(rounds.size() - 1);
    }

    Result last() {
        return latest().result();
    }

    /**
     * One saturated round may be a burst of noise, unless the trials of its pace agree. So a first one decides nothing, nor do
     * a few in which only our own producer fell behind. A few of the job's own leave it in, but unproven.
     */
    Fitness fitness() {
        List<Verdict> verdicts = rounds.stream()
                .map(round -> round.result().verdict())
                .filter(verdict -> !verdict.invalid() || verdict.jobFailure().isPresent())
                .toList();
        Fitness fitness = Fitness.of(verdicts);
        long saturated = verdicts.stream().filter(Verdict::queued).count();
        Pace pace = pace().orElseThrow();
        if (fitness.state() == Fitness.State.BROKEN) {
            return Fitness.of(List.of(last().verdict()));
        } else if (pace.overload().isPresent()) {
            return pace.keptUpBefore() && fitness.state() == Fitness.State.OVERLOADED
                    ? Fitness.doubtful("kept up with its load only for a while; lower --rate, or use a quieter machine")
                    : fitness;
        }
        if (verdicts.size() == 1 || fitness.measured()) {
            return Fitness.SOUND;
        } else if (2 * saturated > verdicts.size()) {
            return fitness;
        }
        return verdicts.stream().anyMatch(Verdict::jobSaturated)
                ? new Fitness(Fitness.State.UNPROVEN, fitness.reason())
                : Fitness.SOUND;
    }

    /** Round by round, for the user's own job. */
    List<Answers> answers() {
        return rounds.stream()
                .map(ArmResult::result)
                .filter(result -> !result.verdict().invalid())
                .flatMap(result -> result.find(Answers.class).stream())
                .filter(answers -> answers.inputs() > 0)
                .toList();
    }

    /** For each topic of {@code --via}, how many of its inputs were seen there in all its rounds. */
    Map<String, Answers> inVias() {
        Map<String, Answers> seen = new TreeMap<>();
        rounds.stream()
                .map(ArmResult::result)
                .filter(result -> !result.verdict().invalid())
                .forEach(result -> result.details().all(TopicFigures.class).stream()
                        .filter(topic -> topic.role().equals(TopicFigures.VIA))
                        .forEach(topic -> seen.merge(
                                topic.topic(),
                                new Answers(topic.count(), result.counts().sent() - topic.count()),
                                Answers::plus)));
        return seen;
    }

    String answeredShare() {
        return Text.percent(Answers.total(answers()).orElseThrow().share());
    }

    /** On the figures that are compared. A round that another process ended is not held against it. */
    private Verdict verdict(String span, List<Statistic> metrics) {
        return Verdict.of(rounds.stream()
                        .map(round -> round.result().verdict())
                        .filter(verdict -> rounds.size() == 1
                                || !verdict.invalid()
                                || verdict.jobFailure().isPresent())
                        .flatMap(verdict -> verdict.findings().stream())
                        .toList())
                .without(Finding.Kind.FEW_SAMPLES)
                .bearingOn(span, metrics);
    }

    void runAlone(String why) {
        mustRunAlone = Optional.of(why);
    }

    /** Those of its last round, for a message about its share. */
    String deadLetters() {
        long count = TopicFigures.deadLetters(last().details());
        return count == 0
                ? ""
                : " (" + Text.count(count) + " of a round's "
                        + Text.count(last().counts().sent()) + " went to the dead-letter topic)";
    }

    Optional<String> runsAlone() {
        return mustRunAlone.or(() ->
                rounds.stream().flatMap(round -> round.runsAlone().stream()).findFirst());
    }

    private @Nullable Double median(ToDoubleFunction<ArmResult> figure) {
        double[] known =
                rounds.stream().mapToDouble(figure).filter(Double::isFinite).toArray();
        return known.length == 0 ? null : Math.round(Median.of(known).median() * 1000) / 1000.0;
    }

    /** Of its last round, without the host's stalls. */
    Optional<SliceBook.Medians> calmMedians(Span span) {
        return slices.flatMap(book -> book.medians(span));
    }

    /** Without what it used while it waited for its turn. */
    private @Nullable Double cpuMicros() {
        double idle = requireNonNullElse(median(round -> round.cpu().idleCores()), 0.0);
        return median(
                round -> Math.max(0, round.cpu().micros() - idle * round.cpu().waitedMicros()));
    }

    /** The latest finding of each kind, with its evidence and remedy, and what else bears on its figures. */
    List<String> notes(String span, List<Statistic> metrics) {
        Verdict verdict = verdict(span, metrics);
        Map<String, String> notes = new LinkedHashMap<>();
        verdict.findings().stream()
                .filter(finding -> !verdict.invalid() || verdict.jobFailure().isPresent())
                .forEach(finding ->
                        notes.put(finding.code(), name() + ", " + finding.code() + ": " + finding.message()));
        if (answers().stream().anyMatch(answers -> answers.unanswered() > 0)) {
            notes.put(
                    "answers",
                    name() + " answered " + answeredShare() + " of its inputs" + deadLetters()
                            + ", and its figures are of those alone.");
        }
        last().find(OffsetCommits.class)
                .ifPresent(commits -> notes.put("commits", "For " + name() + ", " + commits.describe() + "."));
        difference
                .map(OutputComparison.Difference::describe)
                .filter(text -> !text.isEmpty())
                .ifPresent(text ->
                        notes.put("outputs", "Beside the baseline's, the outputs of " + name() + " " + text + "."));
        Optional.ofNullable(median(round ->
                        LinkFigures.acrossZones(round.result().details()).orElse(Double.NaN)))
                .ifPresent(bytes -> notes.put(
                        "zones",
                        name() + " has " + Text.count(bytes) + " bytes cross zones for each message"
                                + LinkFigures.caveat(last().details()) + "."));
        runsAlone().ifPresent(why -> notes.put("alone", name() + " was measured alone, since " + why + "."));
        if (leftOut.getAverage() > NOTABLE_STALLS) {
            notes.put(
                    "stalls",
                    "The p50 of " + name() + " leaves out " + Text.percent(leftOut.getAverage())
                            + " of its messages, which met a stall of the host.");
        }
        return List.copyOf(notes.values());
    }

    VersusResult.Arm describe(PairedRounds paired, String span, List<Statistic> metrics) {
        Map<String, List<Double>> figures = new LinkedHashMap<>();
        metrics.forEach(metric -> figures.put(metric.label(), paired.figures(name(), metric)));
        return new VersusResult.Arm(
                name(),
                figures,
                rounds.stream().map(round -> round.result().origin().id()).toList(),
                latest().sliceMillis(),
                median(round -> round.cpu().idleCores()),
                cpuMicros(),
                runsAlone().orElse(null),
                difference.map(OutputComparison.Difference::fields).orElse(null),
                verdict(span, metrics).summary(),
                paired.whyUnranked(name()).orElse(null));
    }
}
