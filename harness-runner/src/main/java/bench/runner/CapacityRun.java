package bench.runner;

import static java.util.Objects.requireNonNull;

import bench.api.internal.WallClock;
import bench.core.Text;
import bench.core.capacity.CapacitySearch;
import bench.core.capacity.TrialJudge;
import bench.core.health.Diagnosis;
import bench.core.health.Settling;
import bench.core.ledger.Phase;
import bench.core.ledger.Step;
import bench.core.result.Capacity;
import bench.core.result.Finding;
import bench.core.result.Result;
import bench.core.result.Verdict;
import bench.core.scenario.CapacitySettings;
import bench.core.scenario.Durations;
import bench.core.scenario.Objective;
import bench.core.scenario.Rate;
import bench.core.scenario.Scenario;
import bench.core.scenario.Settings;
import bench.producers.Load;
import bench.runner.process.RunFailure;
import bench.runner.process.Stopwatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@code bench capacity} does with a fork: a warm-up, then steps at the rates that the search asks for. */
final class CapacityRun {
    /** The first moments at a new rate are not its steady state. */
    private static final Duration MAX_LEAD_IN = Duration.ofSeconds(2);

    /** Micro-batches have levelled off by then, and a true overload must not build a backlog for a whole long hold. */
    private static final Duration MAX_LEVELLING = Duration.ofSeconds(20);

    /** The ledger gives a passed-over message 30 s to turn up. */
    private static final Duration ACCOUNTING_DEADLINE = Duration.ofSeconds(40);

    private final Fork fork;
    private final Scenario scenario;
    private final List<Capacity.Trial> trials = new ArrayList<>();
    private @Nullable Traffic traffic;
    private Settling warmup = new Settling(Settling.State.UNSETTLED, "it did not end");

    /** The last hold that was met, and until there is one the last step. */
    private @Nullable Measurement shown;

    private long shownRate;
    private boolean held;
    /** Whether the last step's outputs had their time to come. */
    private boolean drained;
    /** The rate of the last step, if its latency was rising but still met the objectives. */
    private long risingRate;

    private CapacityRun(Fork fork) {
        this.fork = fork;
        this.scenario = fork.scenario();
        this.shownRate = scenario.get(Settings.RATE).perSecond();
    }

    static Result on(Fork fork) {
        CapacityRun run = new CapacityRun(fork);
        try {
            return run.result(run.search(), List.of());
        } catch (RunFailure failure) {
            return run.result(Capacity.unfinished(run.trials), List.of(failure.finding()));
        }
    }

    private Capacity search() {
        Traffic opened = Traffic.open(fork);
        traffic = opened;
        Rate start = scenario.get(Settings.RATE);
        warmup = new WarmUp(fork, opened, start).run();
        if (warmup.state() == Settling.State.OVERLOADED) {
            // That says nothing against the lower rate that the search will find.
            warmup = new Settling(Settling.State.UNSETTLED, warmup.reason() + " at the starting --rate");
        }
        CapacitySearch.Found found = CapacitySearch.find(
                start.perSecond(),
                scenario.get(CapacitySettings.MAX_RATE),
                (rate, hold) -> attempt(opened, rate, hold));
        return Capacity.of(found.rate(), found.lowestMissed(), trials);
    }

    private CapacitySearch.Outcome attempt(Traffic opened, long rate, boolean hold) {
        drained = false;
        Duration step = scenario.get(Settings.DURATION);
        long micros = Durations.micros(hold ? scenario.get(CapacitySettings.HOLD) : step);
        // Random arrivals may take longer than planned without anyone being late.
        Load load = new Load(
                Phase.MEASURE,
                Rate.of(rate),
                scenario.get(Settings.ARRIVALS).equals("poisson"),
                Math.max(1, Math.round(rate * (micros / 1e6))),
                micros + micros / 2 + 10_000_000 / rate + 1_000_000);
        Measurement measured = Measurement.take(
                fork, opened, (hold ? "holding " : "trying ") + Text.count(rate) + "/s", leadIn(rate), load);
        drain(opened, measured.step());
        TrialJudge judge = new TrialJudge(measured.step(), measured.cores());
        List<Objective> objectives = CapacitySettings.latencyObjectives(scenario);
        Capacity.Trial trial = judge.judge(rate, hold, measured.cutShort(), objectives);
        risingRate = measured.cutShort().isEmpty() && judge.onlyRose(rate, objectives) ? rate : 0;
        trials.add(trial);
        fork.workshop.progress().note("  " + trial.outcome());
        Optional<Finding> fatal = Verdict.of(Diagnosis.of(
                        measured.step(),
                        Optional.empty(),
                        LatencyResults.circumstances(fork, Rate.of(rate), warmup, measured)))
                .firstInvalidating();
        if (fatal.isPresent() || !held || (hold && trial.met())) {
            shown = measured;
            shownRate = rate;
            held = hold && trial.met();
        }
        if (fatal.isPresent()) {
            throw new RunFailure(fatal.get());
        }
        for (Objective objective : objectives) {
            if (!trial.spans().containsKey(requireNonNull(objective.span()).label())) {
                throw new RunFailure(
                        Finding.Kind.FAILED,
                        "This cluster does not give the span of " + objective.text() + ". Use due-read.");
            }
        }
        return trial.met()
                ? CapacitySearch.Outcome.MET
                : trial.overloaded() ? CapacitySearch.Outcome.OVERLOADED : CapacitySearch.Outcome.MISSED;
    }

    /** Micro-batches lengthen for a while after a rate begins, and then level off. A second try gives them the time. */
    private Duration leadIn(long rate) {
        return rate == risingRate
                ? Collections.min(List.of(MAX_LEVELLING, scenario.get(CapacitySettings.HOLD)))
                : Collections.min(
                        List.of(MAX_LEAD_IN, scenario.get(Settings.DURATION).dividedBy(2)));
    }

    private void drain(Traffic opened, Step step) {
        Stopwatch draining = new Stopwatch();
        if (!opened.drain()) {
            throw fork.supervisor()
                    .failure(
                            Finding.Kind.FAILED,
                            "The backlog did not drain",
                            ". Raise --drain-timeout, or start at a lower --rate.");
        }
        drained = true;
        // DStream has queued an empty batch for every interval of the drain, and the next step must not wait behind
        // them.
        fork.supervisor().within(Duration.ofMillis(Math.round(draining.seconds() * 500)), () -> false);
        // A step closes only once another has begun, and one that was cut short had no cool-down.
        opened.ledger.beginStep(Phase.COOLDOWN, WallClock.micros());
        if (!fork.supervisor().within(ACCOUNTING_DEADLINE, step::closed)) {
            throw opened.engine.failure(
                    Finding.Kind.MISSING, "lost messages", "the reads or outputs of some never came");
        }
    }

    private Result result(Capacity capacity, List<Finding> failures) {
        ResultBuilder result =
                LatencyResults.of(fork, Result.CAPACITY, traffic, drained, Rate.of(shownRate), warmup, shown, failures);

        result.capacity = capacity;
        if (capacity.rate() == 0 && failures.isEmpty()) {
            // The figures are then of some step that missed, whose findings say nothing about the answer.
            result.findings.removeIf(finding -> !finding.code().equals(Finding.Kind.UNSETTLED.code())
                    && !finding.code().equals(Finding.Kind.CLOCK.code()));
        }
        TrialJudge.lowerBound(capacity).ifPresent(result.findings::add);
        return result.build();
    }
}
