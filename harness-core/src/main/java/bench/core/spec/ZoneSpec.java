package bench.core.spec;

import static java.util.stream.Collectors.toCollection;

import bench.core.setting.ConditionSettings;
import bench.core.setting.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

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

    /**
     * The brokers of a partition, its leader first, and each further one in a zone that has the fewest of them. Kafka
     * begins at a random broker, which would give each fork other distances. This begins outside the clients' zone.
     */
    public List<Integer> replicasOf(int partition, int replicas, int brokers) {
        List<Integer> left = IntStream.range(0, brokers)
                .mapToObj(step -> 1 + (partition + 1 + step) % brokers)
                .collect(toCollection(ArrayList::new));
        List<Integer> chosen = new ArrayList<>();
        int[] inZone = new int[count + 1];
        while (chosen.size() < replicas) {
            Integer next = Collections.min(left, Comparator.comparingInt(broker -> inZone[zoneOf(broker)]));
            left.remove(next);
            chosen.add(next);
            inZone[zoneOf(next)]++;
        }
        return chosen;
    }

    public static String rack(int zone) {
        return "zone-" + zone;
    }
}
