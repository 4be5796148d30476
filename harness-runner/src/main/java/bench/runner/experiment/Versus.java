package bench.runner.experiment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import bench.core.Text;
import bench.core.result.Answers;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.result.SpanStats;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import bench.core.result.VersusResult;
import bench.core.spec.GroupSettings;
import bench.core.spec.Scenario;
import bench.core.spec.Settings;
import bench.core.stats.Contest;
import bench.core.stats.Gate;
import bench.core.stats.Median;
import bench.core.stats.Question;
import bench.runner.fork.Forks;
import bench.runner.fork.Plan;
import bench.runner.fork.Round;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code bench versus} does: rounds of fresh forks, until the question is answered or the time is up. */
public final class Versus {
    /** More than this, and an idle arm is worth a word. */
    private static final double NOISY_IDLE_CORES = 0.1;

    private final Supervisor supervisor;
    private final List<Plan> arms;
    private final Question question;
    private String span;
    private final Contest contest;
    private final Map<String, List<Round.Outcome>> outcomes = new HashMap<>();
    private final List<String> notes = new ArrayList<>();
    private int rounds;

    public Versus(Supervisor supervisor, List<Plan> arms, Question question) {
        List<Scenario> scenarios = arms.stream().map(Plan::scenario).toList();
        question.check(scenarios);
        this.supervisor = supervisor;
        this.arms = arms;
        this.question = question;
        this.span = question.spanFor(scenarios, true).label();
        this.contest = new Contest(arms.stream().map(Plan::label).toList(), question.metrics(), question.gates());
    }

    /** Hands over what is known after each round, so that nothing is lost however it ends. */
    public void run(Forks forks, Consumer<VersusResult> soFar) {
        Random random = new Random(arms.get(0).scenario().get(Settings.SEED));
        Stopwatch elapsed = supervisor.stopwatch();
        // An interval needs about five rounds, and a warm-up that does not settle must leave the time for them.
        Duration warmUpLimit = question.maxTime().dividedBy(8);
        while (true) {
            Stopwatch thisRound = supervisor.stopwatch();
            List<Plan> left = arms.stream()
                    .filter(arm -> !contest.disqualified().containsKey(arm.label()))
                    .toList();
            Optional<String> stopped;
            try (Round round = forks.openRound(left)) {
                if (rounds == 0) {
                    span = question.spanFor(arms.stream().map(Plan::scenario).toList(), round.hasCommits())
                            .label();
                }
                stopped = take(
                        left,
                        round.run(
                                rounds + 1,
                                arm -> of(arm).stream().map(Round.Outcome::pace).reduce((earlier, later) -> later),
                                warmUpLimit,
                                random));
            } catch (RunFailure failure) {
                if (rounds == 0) {
                    throw failure;
                }
                stopped = Optional.of(giveUp(failure.finding()));
            }
            // The first round also warms the broker and tries each arm alone, so the next is shorter.
            boolean late = elapsed.seconds() + thisRound.seconds() * (rounds == 1 ? 0.7 : 1)
                    > question.maxTime().toSeconds();
            stopped = stopped.or(() -> contest.settled(question.precision()))
                    .or(() -> Optional.of("max-time").filter(unused -> late));
            VersusResult result = result(stopped.orElse("running"), elapsed.seconds());
            soFar.accept(result);
            if (stopped.isPresent()) {
                return;
            }
            supervisor.progress().note("So far: " + result.conclusion());
        }
    }

    private List<Round.Outcome> of(Plan arm) {
        return outcomes.computeIfAbsent(arm.label(), unused -> new ArrayList<>());
    }

    /** Returns why the versus cannot go on, if the round failed. */
    private Optional<String> take(List<Plan> plans, List<Round.Outcome> round) {
        IntStream.range(0, plans.size()).forEach(index -> of(plans.get(index)).add(round.get(index)));
        Optional<Finding> failure = round.stream()
                .map(outcome -> outcome.result().verdict())
                .filter(verdict -> !Gate.lostMessages(verdict))
                .flatMap(verdict -> verdict.firstInvalidating().stream())
                .findFirst();
        if (failure.isPresent()) {
            return failure.map(this::giveUp);
        }
        rounds++;
        Map<String, Map<Statistic, Double>> figures = new HashMap<>();
        for (Plan arm : plans) {
            Result result = round.get(plans.indexOf(arm)).result();
            SpanStats stats = result.spans().get(span);
            long saturated = of(arm).stream()
                    .filter(outcome -> outcome.result().verdict().has(Finding.Kind.SATURATED))
                    .count();
            if (result.verdict().invalid()) {
                disqualify(arm, "lost or garbled records", result);
            } else if (Answers.fewer(answers(arm), answers(arms.get(0)))) {
                contest.disqualify(
                        arm.label(),
                        "answered " + share(arm) + " of its inputs, against the baseline's " + share(arms.get(0)));
            } else if (2 * saturated > of(arm).size()) {
                disqualify(arm, "is saturated", result);
            } else if (saturated > 0) {
                contest.setAside(arm.label(), "was saturated in round " + rounds);
            } else if (stats == null) {
                notes.add(arm.label() + " has no sample of " + span + " on this cluster. Give another --span.");
                return Optional.of("failure");
            } else if (question.metrics().stream()
                    .anyMatch(
                            metric -> stats.count() / GroupSettings.groups(arm.scenario()) < metric.samplesNeeded())) {
                notes.add(arm.label() + " had " + stats.count() / GroupSettings.groups(arm.scenario())
                        + " samples in a round, too few for --metric. Raise --duration.");
                return Optional.of("failure");
            } else {
                Map<Statistic, Double> values = Statistic.of(stats);
                values.put(Statistic.RATE, result.achievedRate());
                figures.put(arm.label(), values);
            }
        }
        Plan baseline = arms.get(0);
        // A gate asks only whether the others are worse, but in a ranking the baseline must not win by answering less.
        if (question.gates().isEmpty()
                && plans.stream().anyMatch(arm -> Answers.fewer(answers(baseline), answers(arm)))) {
            contest.disqualify(baseline.label(), "answered only " + share(baseline) + " of its inputs");
        }
        contest.add(figures);
        return Optional.empty();
    }

    /** Round by round, for the user's own job. */
    private List<Answers> answers(Plan arm) {
        return of(arm).stream()
                .limit(rounds)
                .flatMap(outcome -> Stream.ofNullable(outcome.result().details().answers()))
                .filter(answers -> answers.inputs() > 0)
                .toList();
    }

    private String share(Plan arm) {
        return Text.percent(Answers.total(answers(arm)).orElseThrow().share());
    }

    private String giveUp(Finding failure) {
        notes.add("Round " + (rounds + 1) + " is left out. " + failure.message());
        return supervisor.interrupted() ? "interrupted" : "failure";
    }

    private void disqualify(Plan arm, String reason, Result result) {
        contest.disqualify(arm.label(), reason);
        notes.add(arm.label() + ": "
                + result.verdict()
                        .firstInvalidating()
                        .orElse(result.verdict().findings().get(0))
                        .message());
    }

    private VersusResult result(String stopped, double seconds) {
        List<VersusResult.Arm> described = arms.stream().map(this::describe).toList();
        List<String> all = new ArrayList<>(notes);
        arms.stream()
                .filter(arm -> answers(arm).stream().anyMatch(answers -> answers.unanswered() > 0))
                .forEach(arm -> all.add(arm.label() + " answered " + share(arm)
                        + " of its inputs, and its figures are of those alone."));
        described.stream()
                .filter(arm -> requireNonNullElse(arm.idleCores(), 0.0) > NOISY_IDLE_CORES)
                .forEach(arm -> all.add(Text.format(
                        "%s uses %.2f cores while it is idle, which slows the other arms and flatters it. %s",
                        arm.name(),
                        requireNonNull(arm.idleCores()),
                        arm.verdict().contains(Finding.Kind.UNSETTLED.code())
                                ? "It had not finished warming up, so allow more time for that."
                                : "Leave it out to compare them more exactly.")));
        return new VersusResult(
                Result.FORMAT_VERSION,
                VersusResult.KIND,
                contest.conclusion(
                        span,
                        rounds,
                        described.stream()
                                .filter(arm -> !arm.verdict().equals(Verdict.VALID))
                                .map(VersusResult.Arm::name)
                                .toList()),
                span,
                question.metrics().stream().map(Statistic::label).toList(),
                rounds,
                (double) Math.round(seconds),
                stopped,
                contest.ratios(),
                contest.tiers(),
                described,
                contest.rulings(),
                all);
    }

    private VersusResult.Arm describe(Plan arm) {
        List<Round.Outcome> own = of(arm);
        double[] idle = own.stream()
                .mapToDouble(Round.Outcome::idleCores)
                .filter(Double::isFinite)
                .toArray();
        Verdict verdict = Verdict.of(own.stream()
                .limit(Math.max(1, rounds))
                .flatMap(outcome -> outcome.result().verdict().findings().stream())
                .toList());
        return new VersusResult.Arm(
                arm.label(),
                question.metrics().stream()
                        .collect(Collectors.toMap(
                                Statistic::label,
                                metric -> contest.figures(arm.label(), metric),
                                (first, again) -> first,
                                LinkedHashMap::new)),
                own.stream().map(outcome -> outcome.result().origin().id()).toList(),
                own.get(own.size() - 1).sliceMillis(),
                idle.length == 0 ? null : Math.round(Median.of(idle).median() * 1000) / 1000.0,
                verdict.without(Finding.Kind.FEW_SAMPLES).summary(),
                contest.disqualified().get(arm.label()));
    }
}
