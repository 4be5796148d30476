package bench.runner.versus;

import static org.assertj.core.api.Assertions.assertThat;

import bench.runner.load.SimulatedFork;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JointWarmUpTest {
    @TempDir
    Path folder;

    private SimulatedArms simulated;
    private List<Arm> arms;

    private JointWarmUp overlap(String options, Consumer<List<SimulatedFork>> prepare) {
        simulated = new SimulatedArms(folder, "duration=2s " + options);
        prepare.accept(simulated.jobs);
        arms = simulated.arms();
        JointWarmUp warmUp = new JointWarmUp(simulated.rig.supervisor, "round 1", arms, Duration.ofSeconds(60));
        warmUp.overlap();
        return warmUp;
    }

    @Test
    void armsShareALightLoadWhateverTheirRateUntilEachHasHadItsMessages() {
        JointWarmUp warmUp = overlap("rate=50k", jobs -> {});

        assertThat(simulated.jobs).allSatisfy(job -> {
            assertThat(job.loadsBegun().get(0)).isEqualTo("warmup 1200");
            assertThat(job.ledger.sends()).isBetween(12_000L, 12_300L);
            assertThat(job.ledger.outstanding().backlog()).isZero();
        });
        assertThat(arms).allMatch(arm -> warmUp.settling(arm).settled());
    }

    @Test
    void armWhoseJitHasAQueueRestsUntilThatIsDoneAndIsThenLoadedAgain() {
        overlap("rate=50k", jobs -> jobs.get(1).compilingUntilSeconds = 20);

        assertThat(simulated.jobs.get(1).loadsBegun()).startsWith("warmup 1200", "warmup 100", "warmup 1200");
        assertThat(simulated.jobs.get(0).loadsBegun()).containsExactly("warmup 1200", "warmup 100");
        assertThat(simulated.rig.seconds()).isBetween(26.0, 27.0);
    }

    @Test
    void limitEndsItAndTheArmThatWasStillCompilingSaysWhich() {
        JointWarmUp warmUp = overlap("rate=1000", jobs -> jobs.get(1).compilingUntilSeconds = 999);

        assertThat(simulated.rig.seconds()).isBetween(60.0, 61.0);
        assertThat(warmUp.settling(arms.get(0)).settled()).isTrue();
        assertThat(warmUp.settling(arms.get(1)).remedy()).startsWith("Raise --max-time");
    }

    @Test
    void fixedWarmUpTakesItsTimeAndRehearsesNothing() {
        JointWarmUp warmUp = overlap("rate=1000 warmup=3s", jobs -> {});
        AtomicLong passes = new AtomicLong();

        warmUp.rehearse(passes::addAndGet);

        assertThat(simulated.rig.seconds()).isBetween(3.0, 3.5);
        assertThat(passes).hasValue(0);
    }

    @Test
    void usersJobGetsNoMoreThanItsOwnRateAndNoMoreOnceItIsSwamped() {
        overlap("job=quick:cat job=slow:cat workload=read rate=200", jobs -> jobs.get(1).workMicros = 20_000);

        assertThat(simulated.jobs.get(0).loadsBegun().get(0)).isEqualTo("warmup 200");
        assertThat(simulated.jobs.get(1).ledger.sends())
                .as("until 5 s of them waited")
                .isBetween(1300L, 1400L);
    }
}
