package bench.core.spec;

import bench.core.Subcommand;
import bench.core.result.Phase;
import bench.core.setting.LoadSettings;
import bench.core.setting.PayloadSettings;
import bench.core.setting.Scenario;
import bench.core.value.Durations;
import bench.core.value.Rate;
import bench.core.value.RateProfile;
import bench.core.value.Replay;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What is sent, and by which producers.
 *
 * @param rate that of the warm-up; under a profile, {@code measured} has the mean
 * @param duration nothing if a number of messages ends it, or Ctrl-C
 * @param backlog the messages that the job starts behind; 0 for none
 */
public record LoadSpec(
        Load measured,
        Rate rate,
        Optional<Duration> duration,
        int producers,
        Map<String, String> producerProperties,
        long seed,
        int backlog,
        Optional<Background> background) {
    /** A second, busy topic. */
    public record Background(int partitions, long perSecond) {}

    static LoadSpec of(Scenario scenario) {
        Rate rate = scenario.command() == Subcommand.OBSERVE
                ? Rate.EXTERNAL
                : scenario.find(LoadSettings.RATE).orElse(Rate.MAX);
        return new LoadSpec(
                measured(scenario, rate),
                rate,
                scenario.find(LoadSettings.DURATION),
                scenario.get(LoadSettings.PRODUCERS),
                scenario.get(LoadSettings.PRODUCER_PROPERTY),
                scenario.get(PayloadSettings.SEED),
                scenario.find(LoadSettings.BACKLOG).orElse(0),
                scenario.find(LoadSettings.BACKGROUND_PARTITIONS)
                        .filter(partitions -> partitions > 0)
                        .map(partitions -> new Background(partitions, scenario.get(LoadSettings.BACKGROUND_RATE))));
    }

    /** A producer that is behind its schedule gets twice the time and a bit, and is then stopped. */
    private static Load measured(Scenario scenario, Rate asked) {
        Optional<RateProfile> profile = scenario.find(LoadSettings.RATE_PROFILE);
        Rate rate = profile.map(RateProfile::mean).orElse(asked);
        long micros =
                scenario.find(LoadSettings.DURATION).map(Durations::micros).orElse(Load.UNLIMITED);
        Optional<Replay> replay = Optional.of(scenario)
                .filter(own -> own.has(LoadSettings.REPLAY) && rate.scheduled())
                .map(own -> LoadSettings.replay(own).at(rate.perSecond()));
        long messages = profile.map(RateProfile::messages)
                .or(() -> scenario.find(LoadSettings.MESSAGES))
                .or(() -> replay.map(own -> Math.max(1, own.messagesIn(micros))))
                .orElse(rate.scheduled() ? Math.max(1, Math.round(rate.perSecond() * (micros / 1e6))) : Load.UNLIMITED);
        Load.Arrivals arrivals =
                Load.Arrivals.valueOf(scenario.get(LoadSettings.ARRIVALS).toUpperCase(Locale.ROOT));
        long limitMicros = rate.scheduled()
                ? 2 * replay.map(own -> own.microsAt(messages)).orElse(messages * 1_000_000 / rate.perSecond())
                        + 10_000_000
                : micros;
        return new Load(Phase.MEASURE, rate, arrivals, messages, limitMicros, Load.AT_ONCE, profile, replay);
    }

    /** Nothing where neither a schedule nor a duration says it. */
    public Optional<Duration> length() {
        return duration.or(() ->
                        measured.replay().map(own -> Duration.ofNanos(1000 * own.microsAt(measured.messages()))))
                .or(() -> Optional.of(rate)
                        .filter(Rate::scheduled)
                        .map(scheduled -> Duration.ofMillis(measured.messages() * 1000 / scheduled.perSecond())));
    }

    /** Whether the broker answers each send. */
    public boolean acked() {
        return !"0".equals(producerProperties.get("acks"));
    }
}
