package bench.runner.versus;

import static java.util.stream.Collectors.groupingBy;

import bench.core.ledger.SliceBook;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import bench.core.spec.Slicing;
import bench.core.stats.OutputFields;
import bench.core.stats.Question;
import bench.core.stats.RoundLength;
import bench.runner.fork.Forks;
import bench.runner.plan.Plan;
import bench.runner.process.RunFailure;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Plays one round after another: which arms run beside each other, and for how long each is measured. */
final class Rounds {
    /** The messages around a slice, and the gap after it, make it this much longer. */
    private static final double SLICE_COST = 1.4;

    /** A first round's length says little of the next, since it also warms the broker and tries each arm alone. */
    private static final double FIRST_SECONDS = 1;

    private static final double MIN_UNBROKEN_SECONDS = 2;

    /** To drain, save and stop an arm. */
    private static final double CLOSING_SECONDS = 0.35;

    /** In less, no warm-up can be seen to settle. */
    private static final Duration MIN_WARM_UP_LIMIT = Duration.ofSeconds(20);

    /** An arm that has not settled cannot be checked, and one that never does must not cost a check in every round. */
    private static final int MAX_BIAS_CHECKS = 3;

    final RoundLength length = new RoundLength();

    private final Supervisor supervisor;
    private final Forks forks;
    private final Question question;
    private final boolean balanced;
    private final Random random;
    private Slicing slicing;

    /** Whether the last round ran arms together that have turned out to have one group on one broker. */
    boolean sharedAGroup;

    private int lastBiasCheck = MAX_BIAS_CHECKS;

    /** Takes whether the length of a measurement is ours to choose. */
    Rounds(Supervisor supervisor, Forks forks, Question question, boolean balanced, long seed) {
        this.supervisor = supervisor;
        this.forks = forks;
        this.question = question;
        this.balanced = balanced;
        this.random = new Random(seed);
        this.slicing = question.metrics().watchTail() ? Slicing.UNBROKEN : Slicing.SHORT;
    }

    /**
     * Adds a result to each arm.
     *
     * @param inFull whether even a job with no JIT is to have a full warm-up
     * @param started hears, once the arms have started, whether all their brokers give commit times
     */
    void play(int number, List<ArmHistory> arms, boolean inFull, Consumer<Boolean> started) {
        List<Plan> plans = arms.stream().map(arm -> arm.plan).toList();
        if (plans.stream().anyMatch(plan -> plan.spec().workers().isPresent())) {
            playWholeForks(arms);
            return;
        } else if (forks.takeTurns(plans)) {
            arms.forEach(arm -> arm.runAlone("the arms take turns on a fixed port"));
        }
        List<List<ArmHistory>> groups = groups(arms);
        Collections.shuffle(groups, random);
        boolean brief = !inFull && mayWarmBriefly(arms);
        List<Runnable> additions = new ArrayList<>();
        for (List<ArmHistory> group : groups) {
            List<Plan> own = forks.prepare(group.stream().map(arm -> arm.plan).toList(), forks.shareACluster(plans));
            List<Pace> known = group.stream()
                    .flatMap(arm -> arm.pace().stream())
                    .map(pace -> brief ? pace : pace.needing(Pace.WarmUpNeed.FULL))
                    .toList();
            try (PairedRound round =
                    PairedRound.start(supervisor, own, plan -> Arm.open(forks, plan), number == 1, random)) {
                started.accept(round.hasCommits());
                List<ArmResult> results =
                        round.run(number, known, schedule(number, arms, group, groups.size() > 1), random);
                if (results.stream().anyMatch(result -> result.wrongedBySlices().isPresent())) {
                    slicing = round.slicing().longer();
                    lastBiasCheck = Math.max(lastBiasCheck, number + 1);
                }
                List<Optional<SliceBook>> slices = round.slices();
                List<Map<Integer, List<OutputFields>>> samples = round.outputSamples();
                IntStream.range(0, group.size())
                        .forEach(index -> additions.add(
                                () -> group.get(index).add(results.get(index), slices.get(index), samples.get(index))));
            }
        }
        sharedAGroup = groups.size() < arms.size() && forks.takeTurns(plans);
        // A round that cannot be finished is added to no arm.
        additions.forEach(Runnable::run);
    }

    private void playWholeForks(List<ArmHistory> arms) {
        List<ArmHistory> order = new ArrayList<>(arms);
        // Until the baseline has shown that it can start, it goes first.
        Collections.shuffle(order.subList(arms.get(0).pace().isEmpty() ? 1 : 0, order.size()), random);
        Map<ArmHistory, LoneFork> played = new HashMap<>();
        for (ArmHistory arm : order) {
            arm.runAlone("workers cannot take turns in slices");
            LoneFork fork = LoneFork.run(forks, arm.plan);
            played.put(arm, fork);
            Verdict verdict = fork.result().result().verdict();
            // What was no fault of the job would end the other arms too.
            verdict.firstInvalidating()
                    .filter(any -> verdict.jobFailure().isEmpty())
                    .ifPresent(failure -> {
                        throw RunFailure.of(failure.message());
                    });
        }
        played.forEach((arm, fork) -> arm.add(fork.result(), Optional.empty(), fork.outputs()));
    }

    /** Those that run beside each other. */
    private static List<List<ArmHistory>> groups(List<ArmHistory> arms) {
        return new ArrayList<>(arms.stream()
                .collect(groupingBy(arm -> arm.runsAlone().isPresent() ? arms.indexOf(arm) : -1))
                .values());
    }

    /** A broker that starts afresh needs its warm-up in every round. */
    private boolean mayWarmBriefly(List<ArmHistory> arms) {
        return forks.shareACluster(arms.stream().map(arm -> arm.plan).toList())
                && arms.get(0).plan.spec().timing().warmUp().isEmpty();
    }

    /** How long the second round will take, for each second of the first, which also warms the broker and tries each arm alone. */
    double secondToFirst(List<ArmHistory> arms) {
        boolean brief = mayWarmBriefly(arms)
                && arms.stream()
                        .allMatch(arm -> arm.pace()
                                .filter(pace -> pace.warmUp() != Pace.WarmUpNeed.FULL)
                                .isPresent());
        return brief ? 0.3 : groups(arms).size() > 1 ? 1 : 0.7;
    }

    /** Once any arm runs alone all are measured unbroken, so that like is compared with like. */
    private PairedRound.Schedule schedule(int number, List<ArmHistory> arms, List<ArmHistory> group, boolean apart) {
        // Between slices an arm would save up its CPU quota, and a recording would lose its shape.
        boolean whole = apart
                || arms.stream()
                        .map(arm -> arm.plan)
                        .anyMatch(plan -> plan.spec().cpuLimit().isPresent()
                                || plan.load().replay().isPresent());
        Slicing cut = whole ? Slicing.UNBROKEN : slicing;
        // An interval needs about five rounds, and a warm-up that does not settle must leave the time for them.
        // The first also warms the broker, once for all.
        Duration limit =
                Collections.max(List.of(MIN_WARM_UP_LIMIT, question.maxTime().dividedBy(number == 1 ? 3 : 8)));
        boolean checksBias = number <= lastBiasCheck && !group.stream().allMatch(ArmHistory::biasChecked);
        double forSamples = 2
                * question.metrics()
                        .decisive()
                        .mapToInt(Statistic::samplesNeeded)
                        .max()
                        .orElseThrow()
                * group.stream().mapToDouble(ArmHistory::secondsPerSample).max().orElseThrow();
        double least = Math.max(forSamples, cut == Slicing.UNBROKEN ? MIN_UNBROKEN_SECONDS : 0);
        return new PairedRound.Schedule(limit, cut, checksBias, overhead -> {
            double seconds = number == 1
                    ? FIRST_SECONDS
                    : length.seconds(overhead + CLOSING_SECONDS * group.size(), SLICE_COST * group.size());
            return balanced ? Math.max(least, seconds) : 0;
        });
    }
}
