package bench.core.stats;

import bench.core.result.Finding;
import bench.core.result.Phase;
import bench.core.result.Statistic;
import bench.core.result.Verdict;
import bench.core.spec.Load;
import bench.core.spec.Slicing;
import bench.core.spec.Timetable;
import bench.core.value.Rate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rounds on a simulated machine that drifts, has bursts of noise, and gives each JVM its luck. */
abstract class SimulatedRounds {
    private static final int SLICES = 12;
    static final int MAX_ROUNDS = 25;
    final Random random = new Random(1);
    DoubleSupplier luckOfAJvm = () -> random.nextGaussian() * (random.nextInt(10) == 0 ? 0.08 : 0.025);
    private double drift = 1;
    private int burstLeft;

    /** Arms take turns by the real timetable, and each figure is a quantile of what its slices met. */
    Map<String, PairedRounds.Sample> round(double... costs) {
        Load load = Load.endless(Phase.MEASURE, Rate.of(2000), Load.Arrivals.STEADY);
        List<List<Load>> loads = Timetable.of(
                Collections.nCopies(costs.length, new Timetable.ArmLoad(load, 1, SLICES * 50_000L, 100, Slicing.SHORT)),
                Phase.SLICE,
                1,
                random);
        Map<Long, Integer> turns = new TreeMap<>();
        IntStream.range(0, costs.length)
                .forEach(arm -> loads.get(arm).stream()
                        .filter(slice -> slice.phase() == Phase.SLICE)
                        .forEach(slice -> turns.put(slice.startMicros(), arm)));
        double[] luck = DoubleStream.generate(() -> Math.exp(luckOfAJvm.getAsDouble()))
                .limit(costs.length)
                .toArray();
        List<List<Double>> met = Stream.<List<Double>>generate(ArrayList::new)
                .limit(costs.length)
                .toList();
        for (int arm : turns.values()) {
            drift = Math.pow(drift, 0.999) * Math.exp(random.nextGaussian() * 0.01);
            burstLeft = burstLeft > 0 ? burstLeft - 1 : random.nextInt(40) == 0 ? 1 + random.nextInt(6) : 0;
            met.get(arm).add(costs[arm] * luck[arm] * drift * (burstLeft > 0 ? 1 + 3 * random.nextDouble() : 1));
        }
        met.forEach(Collections::sort);
        return IntStream.range(0, costs.length)
                .boxed()
                .collect(Collectors.toMap(
                        arm -> "arm" + arm,
                        arm -> sample(met.get(arm).get(SLICES / 2), met.get(arm).get(SLICES - 1))));
    }

    static PairedRounds.Sample sample(double p50, double p99, Finding... findings) {
        return new PairedRounds.Sample(
                "due-read",
                Map.of(Statistic.P50, p50, Statistic.P99, p99),
                Duration.ofSeconds(2),
                Verdict.of(List.of(findings)),
                false,
                0);
    }

    static PairedRounds paired(int arms, String... limits) {
        return new PairedRounds(
                IntStream.range(0, arms).mapToObj(arm -> "arm" + arm).toList(),
                Metrics.of(List.of(), Stream.of(limits).map(Limit::parse).toList()));
    }

    static Map<String, PairedRounds.Sample> roundOf(double ratio, boolean brief, double leftOut) {
        BiFunction<Double, Double, PairedRounds.Sample> sample = (figure, share) -> new PairedRounds.Sample(
                "due-read",
                Map.of(Statistic.P50, figure, Statistic.P99, figure),
                Duration.ofSeconds(2),
                Verdict.of(List.of()),
                brief,
                share);
        return Map.of("arm0", sample.apply(1.0, 0.0), "arm1", sample.apply(ratio, leftOut));
    }
}
