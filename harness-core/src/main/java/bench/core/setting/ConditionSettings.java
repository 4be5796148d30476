package bench.core.setting;

import static bench.core.setting.Trait.BEFORE_COMMIT;
import static bench.core.setting.Trait.COMMON;

import bench.core.value.Bandwidth;
import bench.core.value.Types;
import java.time.Duration;

/** The conditions of production: distance, zones and a limit on the CPU. */
public final class ConditionSettings {
    public static final Setting<Duration> RTT = Setting.time("rtt", "0s", "2s")
            .help("A round trip between the job and the brokers, such as 2ms; at most 2s. Default: none.")
            .is(COMMON)
            .ofLatency();

    public static final Setting<Duration> JITTER = Setting.time("jitter", "0s", "2s")
            .help("The most by which a round trip differs from --rtt, either way. Bytes stay in their order.")
            .ofLatency();

    public static final Setting<Bandwidth> BANDWIDTH = Setting.option("bandwidth", "RATE", Bandwidth::parse)
            .help("What the job's link carries in each direction, such as 100Mbit or 12MB/s. Default: no limit.")
            .ofLatency();

    public static final Setting<Integer> ZONES = Setting.number("zones", 2, 16)
            .help("Spread the brokers over this many racks. The job and the producer are in the first.")
            .is(BEFORE_COMMIT)
            .ofLatency();

    public static final Setting<Duration> ZONE_RTT = Setting.time("zone-rtt", "0s", "500ms")
            .help("A round trip between two zones, for replication too; at most 500ms. Default: 1ms.")
            .is(BEFORE_COMMIT)
            .ofLatency()
            .when(scenario -> scenario.has(ZONES), "1ms");

    public static final Setting<String> FETCH_FROM = Setting.option(
                    "fetch-from", "WHICH", Types.oneOf("leader", "closest"))
            .help("leader, or closest: the replica in the job's own zone. Default: leader.")
            .ofLatency()
            .when(scenario -> scenario.has(ZONES), "leader");

    public static final Setting<Double> CPU_LIMIT = Setting.option("cpu-limit", "CORES", Types.CORES)
            .help(
                    "Throttle each instance of the job or engine as Kubernetes does, to such as 0.5 or 500m. It needs --job-image, or Linux with systemd or a control group that bench may write.")
            .ofLatency();

    private ConditionSettings() {}
}
