package bench.core.explain;

import bench.core.Text;
import bench.core.ledger.Delivery;
import bench.core.ledger.Recorder;
import bench.core.ledger.Sighting;
import bench.core.result.Details;
import bench.core.result.Explanation;
import bench.core.spec.InputTopics;
import bench.core.summary.Summary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A tracer for each hop of a subject, of which most have one. The slowest hop is the one that is explained. */
public final class HopTracers implements Recorder {
    /** The last has no topics of its own to write to: it takes all that are no vias. */
    private record Hop(InputTopics reads, Tracer tracer) {}

    private final Tracer.Subject subject;
    private final List<String> vias;
    private final List<Hop> hops = new ArrayList<>();

    /** A via that the job never fetches is a further output, and begins no hop. */
    private final Set<String> fetched = ConcurrentHashMap.newKeySet();

    private long measured;
    private long bypassed;

    public HopTracers(InputTopics inputs, List<String> vias, Tracer.Subject subject) {
        this.subject = subject;
        this.vias = vias;
        hops.add(new Hop(inputs, new Tracer(inputs, subject)));
        // A later hop begins when our reader sees its input, as the first does at the commit.
        Tracer.Subject later = new Tracer.Subject("", true, true, true, false, subject.cores(), subject.stops());
        for (String via : vias) {
            InputTopics reads = new InputTopics(List.of(via), Integer.MAX_VALUE);
            hops.add(new Hop(reads, new Tracer(reads, later)));
        }
    }

    /** The only method that other threads may call. Each hop hears of the requests on its own topics, and of those on none. */
    public void heard(WireEvent event) {
        List<String> read = event instanceof WireEvent.Fetch fetch
                ? fetch.carried().stream()
                        .map(offsets -> offsets.partition().topic())
                        .toList()
                : event instanceof WireEvent.Call call
                        ? call.committed().keySet().stream()
                                .map(WireEvent.Partition::topic)
                                .toList()
                        : List.of();
        read.stream().filter(vias::contains).forEach(fetched::add);
        for (Hop hop : hops) {
            boolean own = event instanceof WireEvent.Produce produce
                    ? produce.batches().stream()
                            .anyMatch(batch -> writerOf(
                                            batch.offsets().partition().topic())
                                    .equals(hop))
                    : read.isEmpty() || !Collections.disjoint(read, hop.reads().names());
            if (own || vias.isEmpty()) {
                hop.tracer().heard(event);
            }
        }
    }

    private Hop writerOf(String topic) {
        int place = vias.contains(topic) ? vias.indexOf(topic) : vias.size();
        while (!isPassed(place)) {
            place--;
        }
        return hops.get(place);
    }

    private boolean isPassed(int hop) {
        return hop == 0 || fetched.contains(vias.get(hop - 1));
    }

    public void seen(Sighting sighting) {
        if (!vias.contains(sighting.topic()) || fetched.contains(sighting.topic())) {
            writerOf(sighting.topic()).tracer().seen(sighting);
        }
    }

    @Override
    public void message(Delivery delivery) {
        Delivery.Field end = subject.hasOutputs() ? Delivery.Field.SEEN : Delivery.Field.READ;
        if (!delivery.has(end) || delivery.deadLettered()) {
            return;
        }
        Input rest = Input.of(delivery, end);
        measured++;
        Hop hop = hops.get(0);
        for (int next = 1; next < hops.size(); next++) {
            if (isPassed(next)) {
                Sighting via = hop.tracer()
                        .sightingOf(rest.seq())
                        .filter(own -> vias.contains(own.topic()))
                        .orElse(null);
                if (via == null) {
                    bypassed++;
                    return;
                }
                hop.tracer().add(rest.until(via));
                rest = rest.from(via);
                hop = hops.get(next);
            }
        }
        hop.tracer().add(rest);
    }

    /** Takes the time at which the oldest message was sent that the ledger has yet to hand over. */
    public void advance(long nowMicros, long oldestSentMicros) {
        hops.forEach(hop -> hop.tracer().advance(nowMicros, oldestSentMicros));
    }

    /** For when the ledger has been finished. */
    public void addTo(Summary step) {
        Map<String, Explanation> explained = new LinkedHashMap<>();
        for (Hop hop : hops) {
            Summary own = Summary.none(0);
            hop.tracer().addTo(own);
            step.findings.addAll(own.findings);
            new Details(own.details)
                    .find(Explanation.class)
                    .ifPresent(explanation ->
                            explained.put(String.join(",", hop.reads().names()), explanation));
        }
        List<String> notes = 100 * bypassed > measured
                ? List.of(Text.count(bypassed) + " of " + Text.count(measured)
                        + " inputs were not seen in every topic of the chain, and are left out from there on.")
                : List.of();
        Map<String, Double> means = new LinkedHashMap<>();
        explained.forEach((reads, explanation) -> means.put(reads, explanation.mean()));
        explained.entrySet().stream()
                .max(Comparator.comparingDouble(own -> own.getValue().mean()))
                .map(own -> fetched.isEmpty() ? own.getValue() : own.getValue().ofHop(own.getKey(), means, notes))
                .ifPresent(step.details::add);
    }
}
