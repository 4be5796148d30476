package bench.core.explain;

import bench.core.result.TracePart;
import java.util.Optional;

/** The link's share of the fetch that carried an input, and of the request that wrote its output. */
final class RoundTripRule implements CauseRule {
    @Override
    public Optional<Claim> examine(Window window) {
        long usual = new Quantiles(window.traces.stream()
                        .mapToLong(trace -> trace.fetch.timing().network()))
                .at(0.9);
        long[] micros = window.traces.stream()
                .mapToLong(trace -> {
                    long fetch = trace.fetch.timing().network();
                    // A request that was already at the broker leaves only the way back.
                    long fetching = fetch / 2
                            + Math.max(
                                    0, Math.min(fetch / 2, trace.fetch.timing().asked() + fetch / 2 - trace.asked));
                    long writing = trace.output
                            .map(own -> own.produce().timing().network() / 2)
                            .orElse(0L);
                    return Math.min(trace.length(TracePart.PARKED), fetching)
                            + Math.min(trace.length(TracePart.BROKER), writing);
                })
                .toArray();
        return Optional.of(new Claim(
                        CauseKind.ROUND_TRIP,
                        window.consumer,
                        "A round trip takes up to " + Claim.millis((double) usual)
                                + ", and a consumer has one fetch at a time on its way to each broker.",
                        micros))
                .filter(claim -> claim.meanMicros() > 0);
    }
}
