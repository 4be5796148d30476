package bench.runner.versus;

import static java.util.Objects.requireNonNull;

import bench.core.Text;
import bench.core.gate.Fitness;
import bench.core.ledger.SliceBook;
import bench.core.result.Answers;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import bench.core.result.VersusResult;
import bench.core.spec.RunSpec;
import bench.core.stats.OutputComparison;
import bench.core.stats.PairedRounds;
import bench.core.stats.Question;
import bench.core.stats.RoundLength;
import bench.core.stats.VersusConclusion;
import bench.runner.fork.Forks;
import bench.runner.plan.Plan;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** What {@code bench versus} does: rounds of fresh forks, until the question is answered or the time is up. */
public final class Versus {
    private final Supervisor supervisor;
    private final List<ArmHistory> arms;
    private final List<RunSpec> specs;
    private final Question question;
    private Span span;
    private String standing = "";
    private final PairedRounds paired;
    private final List<String> notes = new ArrayList<>();
    private final Optional<OutputComparison> outputs;
    private int rounds;

    public Versus(Supervisor supervisor, List<Plan> plans, Question question, boolean comparesOutputs) {
        this.outputs = Optional.of(new OutputComparison()).filter(any -> comparesOutputs);
        this.specs = plans.stream().map(Plan::spec).toList();
        question.check(specs);
        this.supervisor = supervisor;
        this.arms = plans.stream().map(ArmHistory::new).toList();
        this.question = question;
        this.span = question.spanFor(specs, true);
        this.paired = new PairedRounds(plans.stream().map(Plan::label).toList(), question.metrics());
    }

    /**
     * Hands over what is known after each round, so that nothing is lost however it ends.
     *
     * @param balanced whether the length of each round's measurement is ours to choose
     */
    public void run(Forks forks, boolean balanced, Consumer<VersusResult> soFar) {
        Rounds player = new Rounds(
                supervisor, forks, question, balanced, specs.get(0).load().seed());
        Stopwatch elapsed = supervisor.stopwatch();
        Supervisor.Registration display = supervisor.watch(() -> showStanding(elapsed));
        try (display) {
            Optional<String> stopped = Optional.empty();
            while (stopped.isEmpty()) {
                Stopwatch thisRound = supervisor.stopwatch();
                Optional<String> failed = playRound(player);
                boolean late = elapsed.seconds() + thisRound.seconds() * (rounds > 1 ? 1 : player.secondToFirst(arms))
                        > question.maxTime().toSeconds();
                if (late) {
                    paired.takeLastLook();
                }
                stopped = failed.or(() -> paired.settled(question.precision()))
                        .or(() -> Optional.of("max-time").filter(why -> late));
                soFar.accept(result(stopped.orElse("running"), elapsed.seconds()));
                standing = VersusConclusion.standing(paired);
            }
        }
    }

    private void showStanding(Stopwatch elapsed) {
        if (rounds > 0) {
            supervisor
                    .progress()
                    .standing(() -> Text.format(
                            "Round %d, at most %.0f s left. So far %s",
                            rounds + 1, Math.max(0, question.maxTime().toSeconds() - elapsed.seconds()), standing));
        }
    }

    /** Returns why the versus cannot go on, if the round failed. */
    private Optional<String> playRound(Rounds player) {
        List<ArmHistory> left = arms.stream()
                .filter(arm -> paired.whyUnranked(arm.name()).isEmpty())
                .toList();
        try {
            player.play(
                    rounds + 1,
                    left,
                    paired.ageMatters(),
                    commits -> span = rounds == 0 ? question.spanFor(specs, commits) : span);
        } catch (RunFailure failure) {
            if (rounds == 0) {
                throw failure;
            }
            return Optional.of(giveUp(failure.finding()));
        }
        return take(left, player);
    }

    private Optional<String> take(List<ArmHistory> left, Rounds player) {
        List<Verdict> verdicts = left.stream().map(arm -> arm.last().verdict()).toList();
        Optional<Finding> failure = verdicts.stream()
                .filter(verdict -> verdict.jobFailure().isEmpty())
                .flatMap(verdict -> verdict.firstInvalidating().stream())
                .findFirst();
        if (failure.isPresent()
                && verdicts.stream().allMatch(verdict -> verdict.jobFailure().isEmpty())) {
            return failure.map(this::giveUp);
        }
        rounds++;
        outputs.ifPresent(comparison -> compareOutputs(comparison, left));
        left.forEach(this::judge);
        List<ArmHistory> ranked = left.stream()
                .filter(arm -> paired.whyUnranked(arm.name()).isEmpty())
                .toList();
        if (ranked.stream()
                .map(arm -> arm.last().verdict())
                .anyMatch(verdict -> verdict.invalid() || verdict.queued())) {
            return leaveOut(failure.isPresent() ? "an arm ended it" : "an arm or the producer fell behind in it");
        } else if (ranked.size() > 1
                && (player.sharedAGroup
                        || ranked.stream()
                                .anyMatch(arm -> arm.latest().runsAlone().isPresent()))) {
            return leaveOut("it showed that an arm must run alone");
        }
        for (ArmHistory arm : ranked) {
            Optional<String> bias = arm.latest().wrongedBySlices();
            if (bias.isPresent() && ranked.size() > 1) {
                return leaveOut(arm.name() + " " + bias.get() + ". The later rounds have longer slices");
            }
        }
        for (ArmHistory arm : ranked) {
            Optional<String> lacking = lacking(arm);
            if (lacking.isPresent()) {
                notes.add(arm.name() + lacking.get());
                return Optional.of("failure");
            }
        }
        sample(ranked, player.length);
        return Optional.empty();
    }

    private Optional<String> leaveOut(String why) {
        notes.add("Round " + rounds + " is left out, as " + why + ".");
        return Optional.empty();
    }

    private void sample(List<ArmHistory> ranked, RoundLength length) {
        List<SliceBook.Medians> calm =
                ranked.stream().flatMap(arm -> arm.calmMedians(span).stream()).toList();
        boolean leavesOutStalls = Question.sentAlike(specs) && calm.size() == ranked.size();
        boolean brief = !ranked.stream().allMatch(arm -> arm.latest().warmedInFull());
        Map<String, PairedRounds.Sample> samples = new HashMap<>();
        for (int index = 0; index < ranked.size(); index++) {
            ArmHistory arm = ranked.get(index);
            Duration measured = arm.latest().measured();
            Map<Statistic, Double> figures =
                    Statistic.of(requireNonNull(arm.last().spans().get(span.label())));
            figures.put(Statistic.RATE, arm.last().achievedRate());
            double leftOut = 0;
            if (leavesOutStalls) {
                SliceBook.Medians own = calm.get(index);
                figures.put(Statistic.P50, own.all());
                leftOut = own.leftOut();
                if (index > 0) {
                    double odd = Math.log(own.odd() / calm.get(0).odd());
                    double even = Math.log(own.even() / calm.get(0).even());
                    length.add(arm.name(), new RoundLength.Halves(odd, even, measured.toMillis() / 1000.0));
                }
            }
            arm.leftOut.accept(leftOut);
            samples.put(
                    arm.name(),
                    new PairedRounds.Sample(
                            span.label(), figures, measured, arm.last().verdict(), brief, leftOut));
        }
        paired.add(samples);
    }

    private void compareOutputs(OutputComparison comparison, List<ArmHistory> left) {
        ArmHistory baseline = arms.get(0);
        if (left.contains(baseline)) {
            comparison.learn(baseline.outputs);
        }
        left.stream()
                .filter(arm -> !arm.equals(baseline))
                .forEach(arm -> arm.difference = comparison.compare(arm.outputs).or(() -> arm.difference));
    }

    /** Takes an arm out if it is unfit. */
    private void judge(ArmHistory arm) {
        ArmHistory baseline = arms.get(0);
        Fitness fitness = arm.fitness();
        Optional<Fitness> ofVias = outputs.flatMap(any -> OutputComparison.ofVias(arm.inVias(), baseline.inVias()));
        // The rounds that a baseline lost do not flatter the others.
        if (fitness.state() == Fitness.State.UNPROVEN && !arm.equals(baseline)) {
            paired.doubt(arm.name(), fitness);
        }
        if (!fitness.measured()) {
            boolean sameLoad =
                    specs.stream().map(each -> each.load().rate()).distinct().count() == 1;
            paired.disqualify(arm.name(), arm.equals(baseline) && !sameLoad ? fitness.incomparable() : fitness);
        } else if (Answers.fewer(arm.answers(), baseline.answers())) {
            paired.disqualify(
                    arm.name(),
                    Fitness.broken("answered " + arm.answeredShare() + " of its inputs, against the baseline's "
                            + baseline.answeredShare() + arm.deadLetters()));
        } else if (arm.difference
                .flatMap(OutputComparison.Difference::whyUnanswered)
                .isPresent()) {
            paired.disqualify(
                    arm.name(),
                    Fitness.broken(arm.difference.get().whyUnanswered().orElseThrow()));
        } else if (ofVias.isPresent()) {
            paired.disqualify(arm.name(), ofVias.get());
        } else if (baseline.answers().isEmpty()
                && arm.answers().stream().anyMatch(answers -> answers.unanswered() > 0)) {
            paired.disqualify(
                    arm.name(),
                    Fitness.doubtful("left inputs unanswered, and the baseline's share is not known; lower --rate"));
        } else if (arm.equals(baseline)
                && question.metrics().limits().isEmpty()
                && arms.stream().anyMatch(other -> Answers.fewer(arm.answers(), other.answers()))) {
            // A gate asks only whether the others are worse, but in a ranking the baseline must not win by answering
            // less.
            paired.disqualify(arm.name(), Fitness.broken("answered only " + arm.answeredShare() + " of its inputs"));
        }
    }

    private Optional<String> lacking(ArmHistory arm) {
        SpanStats stats = arm.last().spans().get(span.label());
        if (stats == null) {
            return Optional.of(" has no sample of " + span.label() + " on this cluster. Give another --span.");
        }
        long samples = stats.count() / arm.plan.spec().topics().groups();
        return Optional.of(" had " + samples + " samples in a round, too few for --metric. Raise --duration.")
                .filter(why -> question.metrics().decisive().anyMatch(metric -> samples < metric.samplesNeeded()));
    }

    private String giveUp(Finding failure) {
        notes.add("Round " + (rounds + 1) + " is left out. " + failure.message());
        return supervisor.interrupted() ? "interrupted" : "failure";
    }

    private VersusResult result(String stopped, double seconds) {
        String label = span.label();
        List<Statistic> metrics = question.metrics().all();
        List<VersusResult.Arm> described =
                arms.stream().map(arm -> arm.describe(paired, label, metrics)).toList();
        List<String> suspect = described.stream()
                .filter(arm -> !arm.verdict().equals(Verdict.VALID))
                .map(VersusResult.Arm::name)
                .toList();
        List<String> told = new ArrayList<>(notes);
        if (paired.ageMatters()) {
            told.add(
                    "The rounds with a brief warm-up are left out, since the arms compare otherwise once they have run for a while.");
        }
        arms.forEach(arm -> told.addAll(arm.notes(label, metrics)));
        return new VersusResult(
                Result.FORMAT_VERSION,
                VersusResult.KIND,
                VersusConclusion.of(paired, label, suspect),
                label,
                metrics.stream().map(Statistic::label).toList(),
                rounds,
                (double) Math.round(seconds),
                stopped,
                paired.ratios(),
                paired.tiers(),
                described,
                paired.rulings(),
                told);
    }
}
