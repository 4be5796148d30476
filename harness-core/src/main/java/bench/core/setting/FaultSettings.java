package bench.core.setting;

import bench.core.value.Fault;
import bench.core.value.FaultPlan;
import java.util.List;

/** The settings for measuring through failures. */
public final class FaultSettings {

    public static final Setting<List<Fault>> FAULT = Setting.option("fault", "KIND[:ARGUMENT]@TIME", Fault.LIST)
            .help(
                    "Something to go wrong in the measurement: kill-broker, stop-broker, freeze-broker, rolling-restart, kill-engine, delete-pod, restart-engine, freeze-engine, add-engine, remove-engine, cut-broker, cut-network, slow-network, reset-connections or exec, as in freeze-broker:3s@20s.")
            .secret(Setting.Secrecy.FAULT);

    public static final Setting<Integer> INSTANCES = Setting.number("instances", 1, WorkerSettings.MAX_WORKERS)
            .help(
                    "Processes of the engine or job that share the work: at most 16 here, or 200 on Kubernetes. Each has --parallelism readers. Default: 1.");

    private FaultSettings() {}

    public static FaultPlan plan(Scenario scenario) {
        return new FaultPlan(scenario.get(FAULT), scenario.find(INSTANCES).orElse(1));
    }
}
