package bench.core.spec;

import bench.core.setting.ConditionSettings;
import bench.core.setting.Scenario;
import java.time.Duration;
import java.util.Optional;

/** The racks of the brokers that bench starts. Zones and brokers count from 1, and the clients are in the first zone. */
public record ZoneSpec(int count, Duration rtt) {
    public static final int OF_CLIENTS = 1;

    static Optional<ZoneSpec> of(Scenario scenario) {
        return scenario.find(ConditionSettings.ZONES)
                .map(count -> new ZoneSpec(count, scenario.get(ConditionSettings.ZONE_RTT)));
    }

    public int zoneOf(int broker) {
        return 1 + (broker - 1) % count;
    }

    public static String rack(int zone) {
        return "zone-" + zone;
    }
}
