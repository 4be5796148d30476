package bench.core.result;

import bench.core.Text;
import java.util.Optional;

/**
 * What one kind of link did during the measurement. Times are in milliseconds.
 *
 * @param rtt as it was asked for
 * @param applied the median that the relay really added
 * @param lateP99 by how much one direction was later than planned, at the 99th percentile
 * @param bytesPerMessage of Kafka's protocol, in both directions
 */
@Detail.Saved(as = "links", several = true)
public record LinkFigures(
        String link, boolean crossesZones, double rtt, double applied, double lateP99, double bytesPerMessage)
        implements Detail {
    public static final String REPLICATION = "replication";

    /** Reads on from the bytes across zones. */
    public static String caveat(Details details) {
        return details.all(LinkFigures.class).stream().anyMatch(own -> own.link.equals(REPLICATION))
                ? ""
                : ", without replication";
    }

    /** For each message; nothing without zones. */
    public static Optional<Double> acrossZones(Details details) {
        return details.all(LinkFigures.class).stream()
                .filter(LinkFigures::crossesZones)
                .map(LinkFigures::bytesPerMessage)
                .reduce(Double::sum);
    }

    public String describe() {
        return link
                + (rtt == 0
                        ? ""
                        : ", a round trip of " + Text.millis(applied) + " ms for the " + Text.millis(rtt) + " asked")
                + ", " + Text.count(bytesPerMessage) + " bytes a message";
    }
}
