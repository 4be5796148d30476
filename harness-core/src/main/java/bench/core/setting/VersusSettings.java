package bench.core.setting;

import static bench.core.Subcommand.VERSUS;
import static bench.core.setting.Trait.COMMON;

import bench.core.value.Types;
import java.time.Duration;

/** The settings of {@code versus}, which say when to stop and what counts as an answer. */
public final class VersusSettings {

    public static final Setting<Double> PRECISION = Setting.option("precision", "SHARE", Types.PERCENT)
            .help("Stop once every interval lies this close to its ratio. A gate goes on until it is decided.")
            .only(VERSUS)
            .byDefault("5%");

    public static final Setting<Duration> MAX_TIME = Setting.time("max-time", "1s", "24h")
            .help(
                    "Start no round that would end later than this. The first round always runs. With workers the default is 30m.")
            .is(COMMON)
            .only(VERSUS)
            .initially(WorkerSettings::any, "30m")
            .byDefault("10m");

    public static final Setting<String> COMPARE_OUTPUTS = Setting.option(
                    "compare-outputs", "WHEN", Types.oneOf("on", "off"))
            .help(
                    "on or off: whether a job whose outputs have lost most of what the baseline's hold is left unranked, and fails a gate.")
            .only(VERSUS)
            .byDefault("on");

    private VersusSettings() {}
}
