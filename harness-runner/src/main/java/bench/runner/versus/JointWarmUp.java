package bench.runner.versus;

import bench.core.result.Phase;
import bench.core.spec.Load;
import bench.core.spec.RunSpec;
import bench.core.spec.Timing;
import bench.core.summary.LoadAccount;
import bench.core.value.Durations;
import bench.core.value.Rate;
import bench.core.verdict.Settling;
import bench.runner.load.StatusLine;
import bench.runner.load.WarmUp;
import bench.runner.process.Progress;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/**
 * Warms a round's engines. All run at once until their compilers are past the rush. Then they rehearse their slices,
 * whose pauses and full load take paths of their own, until the compilers are quiet.
 */
final class JointWarmUp {
    /** Before this many messages, a JIT may be quiet only for lack of them. */
    private static final long MIN_MESSAGES = 12_000;

    /** For all arms together. More would take the cores from the compilers. */
    private static final long JOINT_PER_SECOND = 2400;

    /** HotSpot drops a method from its queue if it has not been called for 50 ms. */
    private static final long RESTING_PER_SECOND = 100;

    /** A JVM counts a compilation only when it ends, and one can take three seconds. */
    private static final int WINDOW_SECONDS = 4;
    /** Shares of the time for which a JIT works. */
    private static final double UNSETTLED = 0.3;

    private static final double QUIET = 0.1;

    private static final long SWAMPED_SECONDS = 5;

    /** Spark's JIT trickles on for minutes. */
    private static final Duration MAX_REHEARSAL = Duration.ofSeconds(15);

    private static final long PASS_MICROS = 500_000;
    private static final long BRIEF_MICROS = 200_000;
    private static final int BRIEF_TRIALS = 8;

    private final Supervisor supervisor;
    private final String name;
    private final List<Arm> arms;
    private final Optional<Duration> fixed;
    private final Duration limit;
    private final Stopwatch elapsed;

    /** What is still moving in each job's latency; empty once nothing is. */
    private final Map<Arm, String> trends = new HashMap<>();

    JointWarmUp(Supervisor supervisor, String name, List<Arm> arms, Duration timeLimit) {
        Timing timing = arms.get(0).plan.spec().timing();
        this.supervisor = supervisor;
        this.name = name;
        this.arms = arms;
        this.fixed = timing.warmUp();
        this.limit = fixed.orElse(Collections.min(List.of(timeLimit, timing.maxWarmUp())));
        this.elapsed = supervisor.stopwatch();
    }

    void overlap() {
        supervisor.enter(name, "warming up");
        elapsed.restart();
        feedFully(arms.stream()
                .filter(arm -> fixed.isPresent() || arm.pace.warmUp() == Pace.WarmUpNeed.FULL)
                .toList());
        feedFully(arms.stream()
                .filter(arm -> !arm.warmedInFull && !warmsBriefly(arm))
                .toList());
    }

    private static boolean warmsBriefly(Arm arm) {
        boolean warm = arm.pace.warmUp() == Pace.WarmUpNeed.NONE;
        for (int trial = 1; trial <= BRIEF_TRIALS && !warm; trial++) {
            Optional<Pace.Level> level =
                    Pace.Level.of(arm.trial(Phase.WARMUP, BRIEF_MICROS).spans());
            warm = level.filter(fresh -> fresh.asQuickAs(arm.pace.warm())).isPresent();
            if (warm && trial == 1) {
                arm.pace = arm.pace.needing(Pace.WarmUpNeed.NONE);
            }
        }
        return warm;
    }

    private void feedFully(List<Arm> cold) {
        cold.forEach(arm -> arm.warmedInFull = true);
        if (!cold.isEmpty()) {
            feed(cold, arm -> fixed.isPresent() ? Double.POSITIVE_INFINITY : firstSeconds(arm));
        }
    }

    /** Where an arm has no JIT, only the broker and this JVM count messages, and they see those of every arm. */
    private double firstSeconds(Arm arm) {
        long perSecond = arm.mayHaveJit()
                ? lightRate(arm)
                : arms.stream().mapToLong(this::lightRate).sum();
        return Math.min(20, (double) MIN_MESSAGES / perSecond);
    }

    private void feed(List<Arm> cold, ToDoubleFunction<Arm> firstSeconds) {
        Map<Arm, WarmUpPacing> pacings = new LinkedHashMap<>();
        for (Arm arm : cold) {
            pacings.put(arm, new WarmUpPacing(elapsed.seconds() + firstSeconds.applyAsDouble(arm), WINDOW_SECONDS));
            load(arm, true);
        }
        StatusLine status = new StatusLine(supervisor);
        supervisor.until(() -> {
            status.show(
                    arms.stream().mapToLong(arm -> arm.ledger().sends()).sum(),
                    perSecond -> new Progress.Status(Double.NaN, perSecond, 0, "", null));
            List.copyOf(pacings.keySet()).stream().filter(this::swamped).forEach(arm -> {
                pacings.remove(arm);
                arm.follow(List.of());
            });
            pacings.forEach((arm, pacing) -> {
                if (flat(arm)
                        && pacing.advance(
                                elapsed.seconds(),
                                compiling(arm, Settling.RUSH_SHARE).isPresent())) {
                    load(arm, pacing.fed());
                }
            });
            return elapsed.passed(limit)
                    || arms.stream().anyMatch(arm -> arm.loop().piledUp())
                    || pacings.values().stream().allMatch(WarmUpPacing::done);
        });

        arms.forEach(arm -> arm.follow(List.of()));
        arms.forEach(arm -> arm.loop().drain());
    }

    /**
     * The compiler of a user's job may not be seen, nor its caches, so its first load lasts until its latency is flat. It
     * then counts as flat through later noise.
     */
    private boolean flat(Arm arm) {
        if (!arm.probed() && !"".equals(trends.get(arm))) {
            trends.put(
                    arm,
                    Settling.unrest(arm.ledger()
                                    .progress(Phase.WARMUP)
                                    .map(LoadAccount.StepProgress::seconds)
                                    .orElse(List.of()))
                            .orElse(""));
        }
        return trends.getOrDefault(arm, "").isEmpty();
    }

    /** More of the same would only lengthen the drain. Its trial alone will tell whether it can keep up. */
    private boolean swamped(Arm arm) {
        return !arm.probed() && arm.ledger().outstanding().backlog() > SWAMPED_SECONDS * lightRate(arm);
    }

    private void load(Arm arm, boolean feeding) {
        long rate = feeding ? lightRate(arm) : Math.min(RESTING_PER_SECOND, lightRate(arm));
        arm.follow(List.of(Load.endless(Phase.WARMUP, Rate.of(rate), Load.Arrivals.STEADY)));
    }

    /**
     * Whatever the rate that was asked for, but with the work of all arms together on at most half a core, and each reader
     * at most half busy. The work of a user's job is not known, so that gets no more than its own rate.
     */
    private long lightRate(Arm arm) {
        RunSpec spec = arm.plan.spec();
        Rate asked = spec.load().rate();
        long workMicros = Math.max(
                Durations.micros(spec.engine().processingTime())
                        * arms.size()
                        * spec.topics().groups(),
                Durations.micros(spec.engine().work()) / spec.engine().parallelism());
        return Math.max(
                1,
                LongStream.of(
                                Math.max(600, JOINT_PER_SECOND / arms.size()),
                                WarmUp.lightRate(arm.plan.subject().messageBytes()),
                                !arm.probed() && asked.scheduled() ? asked.perSecond() : Long.MAX_VALUE,
                                500_000 / Math.max(1, workMicros))
                        .min()
                        .orElseThrow());
    }

    /** Takes what plays slices for so long. If those set off another rush, the compilers need the cores once more. */
    void rehearse(LongConsumer pass) {
        List<Arm> fed = arms.stream().filter(arm -> arm.warmedInFull).toList();
        if (fed.isEmpty()) {
            pass.accept(BRIEF_MICROS / 2);
            return;
        }
        repeat(pass);
        if (fixed.isEmpty()
                && !elapsed.passed(limit)
                && arms.stream()
                        .anyMatch(arm -> compiling(arm, Settling.RUSH_SHARE).isPresent())) {
            feed(fed, arm -> WINDOW_SECONDS);
            repeat(pass);
        }
    }

    private void repeat(LongConsumer pass) {
        Stopwatch rehearsing = supervisor.stopwatch();
        while (fixed.isEmpty()
                && (rehearsing.seconds() < 1
                        || (!elapsed.passed(limit)
                                && !rehearsing.passed(MAX_REHEARSAL)
                                && arms.stream()
                                        .anyMatch(arm -> compiling(arm, QUIET).isPresent())))) {
            pass.accept(PASS_MICROS);
        }
    }

    /** A brief warm-up follows one that settled. What the broker compiles then is the making and deleting of topics. */
    Settling settling(Arm arm) {
        if (!arm.warmedInFull) {
            return Settling.DONE;
        }
        return (limit.isZero() ? Optional.of("there was none") : compiling(arm, UNSETTLED))
                .or(() -> Optional.ofNullable(trends.get(arm)).filter(trend -> !trend.isEmpty()))
                .map(why -> new Settling(Settling.State.UNSETTLED, why)
                        .limitedBy(
                                fixed.isPresent(),
                                limit.compareTo(arm.plan.spec().timing().maxWarmUp()) < 0
                                        ? "--max-time, of which a warm-up gets only a part"
                                        : "--max-warmup"))
                .orElse(Settling.DONE);
    }

    private static Optional<String> compiling(Arm arm, double share) {
        return Settling.compilation(arm.loop().compileShares(WINDOW_SECONDS), share);
    }
}
