package bench.runner.versus;

import bench.core.Subcommand;
import bench.core.result.Phase;
import bench.core.spec.Slicing;
import bench.runner.load.SimulatedFork;
import bench.runner.plan.Plan;
import bench.runner.plan.Planned;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The arms of a versus on one scripted clock. */
final class SimulatedArms {
    final SimulatedFork.Rig rig;
    final List<SimulatedFork> jobs = new ArrayList<>();
    double balancedSeconds;
    private final List<Plan> plans;

    /** The arms are client and kstreams, unless the options name jobs. */
    SimulatedArms(Path folder, String options) {
        rig = new SimulatedFork.Rig(folder);
        plans = Planned.all(
                Subcommand.VERSUS,
                (options.contains("job=") ? "" : "framework=client,kstreams ") + "partitions=1 " + options);
        plans.forEach(plan -> jobs.add(new SimulatedFork(rig, plan)));
    }

    private Arm open(Plan plan) {
        SimulatedFork job = jobs.get(plans.indexOf(plan));
        return new Arm(job.scope, plan, job::driver, List.of());
    }

    List<Arm> arms() {
        return plans.stream().map(this::open).toList();
    }

    List<ArmResult> round(List<Pace> known, boolean unbroken) {
        Random random = new Random(1);
        try (PairedRound round = PairedRound.start(rig.supervisor, plans, this::open, true, random)) {
            return round.run(
                    1,
                    known,
                    new PairedRound.Schedule(
                            Duration.ofSeconds(60),
                            unbroken ? Slicing.UNBROKEN : Slicing.SHORT,
                            known.isEmpty(),
                            overhead -> balancedSeconds),
                    random);
        }
    }

    List<SimulatedFork.Applied> loadsOf(int arm, Phase phase) {
        return jobs.get(arm).applied.stream()
                .filter(applied -> applied.load().phase() == phase)
                .toList();
    }
}
