package bench.runner.versus;

import static org.assertj.core.api.Assertions.assertThat;

import bench.core.result.Finding;
import bench.core.result.Phase;
import bench.runner.load.SimulatedFork;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PairedRoundTest {
    private static final String TWO_SECONDS = "rate=1000 duration=2s warmup=1s";

    @TempDir
    Path folder;

    private static List<String> verdicts(List<ArmResult> round) {
        return round.stream()
                .map(arm ->
                        arm.result().verdict().without(Finding.Kind.FEW_SAMPLES).summary())
                .toList();
    }

    @Test
    void armsAreMeasuredInSlicesThatNeverOverlapAndEachKeepsItsOwnLatency() {
        SimulatedArms arms = new SimulatedArms(folder, TWO_SECONDS);
        arms.jobs.get(1).workMicros = 300;

        List<ArmResult> round = arms.round(List.of(), false);

        assertThat(verdicts(round)).containsExactly("valid", "valid");
        assertThat(round).extracting(arm -> arm.result().counts().read()).containsExactly(2100L, 2100L);
        assertThat(round)
                .extracting(arm -> arm.result().spans().get("sent-read").p50())
                .containsExactly(0.1, 0.3);
        List<SimulatedFork.Applied> slices = Stream.of(0, 1)
                .flatMap(arm -> arms.loadsOf(arm, Phase.SLICE).stream())
                .sorted(Comparator.comparingLong(SimulatedFork.Applied::startMicros))
                .toList();
        assertThat(slices).as("seven of 300 ms for each").hasSize(14);
        assertThat(IntStream.range(1, slices.size()))
                .allMatch(index -> slices.get(index).startMicros()
                        > slices.get(index - 1).startMicros()
                                + slices.get(index - 1).load().durationMicros());
    }

    @Test
    void tailIsMeasuredInOnePiece() {
        SimulatedArms arms = new SimulatedArms(folder, TWO_SECONDS);

        arms.round(List.of(), true);

        assertThat(arms.loadsOf(0, Phase.SLICE))
                .extracting(slice -> slice.load().durationMicros())
                .containsExactly(2_000_000L);
    }

    @Test
    void messagesSayHowLongEachArmIsMeasured() {
        assertThat(new SimulatedArms(folder, "rate=1000 messages=900 warmup=1s").round(List.of(), false))
                .extracting(arm -> arm.result().counts().read())
                .containsExactly(900L, 900L);
    }

    @Test
    void armThatCannotKeepUpAloneIsTriedThriceAndGetsNoSlice() {
        SimulatedArms arms = new SimulatedArms(folder, TWO_SECONDS);
        arms.jobs.get(1).workMicros = 1100;

        List<ArmResult> round = arms.round(List.of(), false);

        assertThat(verdicts(round)).containsExactly("valid", "suspect (saturated)");
        assertThat(arms.rig.phases).filteredOn(phase -> phase.endsWith("alone")).hasSize(6);
        assertThat(arms.loadsOf(1, Phase.SLICE)).isEmpty();
    }

    @Test
    void pacesOfTheRoundBeforeSpareTheTrials() {
        SimulatedArms arms = new SimulatedArms(folder, TWO_SECONDS);
        Pace known = new Pace(40_000, Optional.empty(), true);

        assertThat(arms.round(List.of(known, known), false))
                .extracting(ArmResult::sliceMillis)
                .containsExactly(400.0, 400.0);
        assertThat(arms.rig.phases).noneMatch(phase -> phase.endsWith("alone"));
    }

    @Test
    void armThatHangsEndsTheRoundAndAloneIsBlamed() {
        SimulatedArms arms = new SimulatedArms(folder, TWO_SECONDS);
        arms.jobs.get(1).reading = false;

        List<ArmResult> round = arms.round(List.of(), false);

        assertThat(verdicts(round)).containsExactly("invalid (failed)", "invalid (hung)");
        assertThat(round)
                .extracting(arm -> arm.result().verdict().jobFailure().isPresent())
                .containsExactly(false, true);
    }

    @Test
    void messageThatIsLostBetweenTheSlicesCounts() {
        SimulatedArms arms = new SimulatedArms(folder, TWO_SECONDS);
        arms.jobs.get(0).losing = load -> load.phase() == Phase.FILLER;

        assertThat(verdicts(arms.round(List.of(), false))).containsExactly("invalid (missing)", "valid");
    }

    private static final String JOBS = "job=a:cat job=b:cat workload=read rate=1000 duration=500ms";

    private static List<Pace> paces(List<ArmResult> round) {
        return round.stream().map(ArmResult::pace).toList();
    }

    private SimulatedArms jobsWithNoJit() {
        SimulatedArms arms = new SimulatedArms(folder, JOBS);
        arms.jobs.forEach(job -> {
            job.hasJit = false;
            job.cores = 0.05;
        });
        return arms;
    }

    @Test
    void jobsWithNoJitAreWarmedOnceTestedOnceAndThenMeasuredAtOnce() {
        List<Pace> warmed = paces(jobsWithNoJit().round(List.of(), false));
        List<Pace> tested = paces(jobsWithNoJit().round(warmed, false));
        SimulatedArms third = jobsWithNoJit();
        List<ArmResult> round = third.round(tested, false);

        assertThat(warmed).extracting(Pace::warmUp).containsOnly(Pace.WarmUpNeed.UNTIL_AS_QUICK);
        assertThat(tested).extracting(Pace::warmUp).containsOnly(Pace.WarmUpNeed.NONE);
        assertThat(verdicts(round)).containsOnly("valid");
        assertThat(third.loadsOf(0, Phase.WARMUP)).isEmpty();
        assertThat(third.rig.seconds()).isLessThan(2.5);
    }

    @Test
    void jobWithAJitOrThatDoesItsWorkElsewhereIsWarmedInEveryRound() {
        SimulatedArms arms = jobsWithNoJit();
        arms.jobs.get(0).hasJit = true;
        arms.jobs.get(1).cores = 0;

        assertThat(paces(arms.round(List.of(), false))).extracting(Pace::warmUp).containsOnly(Pace.WarmUpNeed.FULL);
    }

    @Test
    void jobWhoseCachesMustFillIsWarmedAlthoughItHasNoJit() {
        List<Pace> warmed = paces(jobsWithNoJit().round(List.of(), false));
        SimulatedArms second = jobsWithNoJit();
        second.jobs.get(1).extraMicros = index -> second.jobs.get(1).ledger.sends() < 3000 ? 200 : 0;

        List<ArmResult> round = second.round(warmed, false);

        assertThat(paces(round))
                .extracting(Pace::warmUp)
                .containsExactly(Pace.WarmUpNeed.NONE, Pace.WarmUpNeed.UNTIL_AS_QUICK);
        assertThat(round.get(1).result().spans().get("sent-read").p50()).isEqualTo(0.1);
    }

    @Test
    void armThatIsBusyWithNothingToReadIsToRunAlone() {
        SimulatedArms arms = new SimulatedArms(folder, "rate=1000 duration=1s");
        arms.jobs.get(1).cores = 0.38;

        assertThat(arms.round(List.of(), false))
                .extracting(arm -> arm.runsAlone().orElse(""))
                .containsExactly("", "it uses 0.38 cores with nothing to read, which slows the other arms");
    }

    @Test
    void armThatIsSlowerOnceItsLoadHasLastedIsWrongedBySlices() {
        SimulatedArms arms = new SimulatedArms(folder, "rate=1000 duration=1s");
        arms.jobs.get(1).extraMicros = index -> index > 200 ? 500 : 0;

        assertThat(arms.round(List.of(), false))
                .extracting(arm -> arm.wrongedBySlices().orElse(""))
                .containsExactly("", "took 0.600 ms under an unbroken load, and 0.100 ms in slices");
    }

    @Test
    void armThatIsSlowForSomeSecondsOfItsSlicesStaysBesideTheOthers() {
        SimulatedArms arms = new SimulatedArms(folder, "rate=1000 duration=4s");
        double[] measuredFrom = {Double.NaN};
        arms.jobs.get(1).extraMicros = index -> {
            if (Double.isNaN(measuredFrom[0]) && arms.rig.phases.stream().anyMatch(one -> one.endsWith("measuring"))) {
                measuredFrom[0] = arms.rig.seconds();
            }
            return arms.rig.seconds() < measuredFrom[0] + 6.5 ? 500 : 0;
        };
        List<ArmResult> round = arms.round(List.of(), false);

        assertThat(round.get(1).result().spans().get("sent-read").p50()).isEqualTo(0.6);
        assertThat(round).allMatch(arm -> arm.wrongedBySlices().isEmpty());
    }

    @Test
    void balancedRoundMeasuresForLongerThanItsLeast() {
        SimulatedArms arms = new SimulatedArms(folder, "rate=1000 duration=500ms warmup=1s");
        arms.balancedSeconds = 1.5;

        assertThat(arms.round(List.of(), false))
                .extracting(arm -> arm.result().counts().read())
                .containsOnly(1500L);
    }
}
