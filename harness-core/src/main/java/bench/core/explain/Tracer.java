package bench.core.explain;

import bench.core.Text;
import bench.core.ledger.Delivery;
import bench.core.ledger.Sighting;
import bench.core.result.Finding;
import bench.core.result.Span;
import bench.core.spec.InputTopics;
import bench.core.summary.Stretch;
import bench.core.summary.Summary;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Joins each measured input with the job's requests. It holds one window of them, however long the run is. */
public final class Tracer {
    private static final long WINDOW_MICROS = 15_000_000;
    private static final int WINDOW_INPUTS = 100_000;

    /** For the relay to tell of a response that our reader has overtaken. */
    private static final long GRACE_MICROS = 500_000;

    /** With fewer of its inputs traced, an explanation would be of some other measurement. */
    private static final double MIN_TRACED_SHARE = 0.9;

    private static final int MAX_CLIENTS = 1000;

    /** In how many periods a CPU limit stopped the job, and for how long in all. */
    public record Stops(long periods, long micros) {
        public static final Stops NONE = new Stops(0, 0);
    }

    /**
     * What is known of the job beforehand.
     *
     * @param framework its name; empty for the user's own job
     * @param mayWork whether it may spend time on an input, beyond parsing it
     * @param commits whether the broker reports when an input can be read
     * @param timedByCommits whether its reads are the commits of its offsets
     * @param cores those that it used in a time that is past; NaN if that is not known
     * @param stops how a CPU limit stopped it in such a time
     */
    public record Subject(
            String framework,
            boolean hasOutputs,
            boolean mayWork,
            boolean commits,
            boolean timedByCommits,
            ToDoubleFunction<Stretch> cores,
            Function<Stretch, Stops> stops) {
        boolean probed() {
            return !framework.isEmpty();
        }

        Span span() {
            return hasOutputs
                    ? commits ? Span.COMMIT_SEEN : Span.SENT_SEEN
                    : commits ? Span.COMMIT_READ : Span.SENT_READ;
        }
    }

    private final Subject subject;
    private final WireLog wire;
    private final Explainer explainer;
    private final Queue<WireEvent> heard = new ConcurrentLinkedQueue<>();
    private final Map<Long, Sighting> outputs = new LinkedHashMap<>();
    private final Set<WireEvent.Client> clients = new HashSet<>();
    private final Deque<Input> inputs = new ArrayDeque<>();
    private long measured;

    Tracer(InputTopics topics, Subject subject) {
        this.subject = subject;
        this.wire = new WireLog(topics);
        this.explainer = new Explainer(topics, subject);
    }

    /** The only method that other threads may call. */
    public void heard(WireEvent event) {
        heard.add(event);
    }

    public void seen(Sighting output) {
        outputs.putIfAbsent(output.seq(), output);
    }

    Optional<Sighting> sightingOf(long seq) {
        return Optional.ofNullable(outputs.get(seq));
    }

    void add(Input input) {
        measured++;
        if (input.offset() != Delivery.UNKNOWN && (input.commit() != Delivery.UNKNOWN || !subject.commits())) {
            inputs.add(input);
        }
    }

    /** Takes the time at which the oldest message was sent that the ledger has yet to hand over. */
    public void advance(long nowMicros, long oldestSentMicros) {
        listen();
        // Half a window stays behind, so that the last is never too short to judge.
        if (!inputs.isEmpty()
                && (inputs.size() > 1.5 * WINDOW_INPUTS
                        || oldestSentMicros - inputs.getFirst().sent() > 1.5 * WINDOW_MICROS)) {
            long until = inputs.getFirst().sent() + WINDOW_MICROS;
            List<Input> window = inputs.stream()
                    .limit(WINDOW_INPUTS)
                    .takeWhile(input -> input.sent() <= until)
                    .toList();
            if (window.get(window.size() - 1).end() < nowMicros - GRACE_MICROS) {
                window.forEach(any -> inputs.remove());
                examine(window);
            }
        }
        long horizon = Math.min(
                        oldestSentMicros,
                        inputs.isEmpty() ? nowMicros : inputs.getFirst().sent())
                - GRACE_MICROS;
        wire.forgetBefore(horizon);
        for (Iterator<Sighting> each = outputs.values().iterator();
                each.hasNext() && each.next().atMicros() < horizon; ) {
            each.remove();
        }
    }

    private void listen() {
        for (WireEvent event = heard.poll(); event != null; event = heard.poll()) {
            wire.add(event);
            if (clients.size() < MAX_CLIENTS) {
                clients.add(event.client());
            }
        }
    }

    private void examine(List<Input> window) {
        List<Trace> traces = window.stream()
                .flatMap(input -> wire
                        .fetchOf(input.partition(), input.offset())
                        .map(fetch -> new Trace(input, subject.commits(), fetch, outputOf(input)))
                        .stream())
                .toList();
        if (!traces.isEmpty()) {
            long from = traces.get(0).input.sent();
            List<WireEvent> events = wire.between(
                    from, window.stream().mapToLong(Input::end).max().orElseThrow());
            WireEvent.Client producer = traces.stream()
                    .flatMap(trace -> trace.output.stream())
                    .map(output -> output.produce().client())
                    .findFirst()
                    .orElse(WireEvent.Client.UNKNOWN);
            explainer.add(
                    traces,
                    events,
                    Libraries.identify(traces.get(0).fetch.client(), producer, clients, subject.framework()));
        }
    }

    private Optional<Trace.Output> outputOf(Input input) {
        Sighting seen = outputs.get(input.seq());
        if (seen == null) {
            return Optional.empty();
        }
        // A count of records that is off gives some later request.
        return wire.writeOf(new WireEvent.Partition(seen.topic(), seen.partition()), seen.offset())
                .filter(written -> written.produce().timing().asked() <= input.end())
                .map(written -> new Trace.Output(
                        written.produce(),
                        written.createMillis(seen.offset()),
                        written.produce().transactional()
                                ? wire.lastTransactionEnd(
                                        written.produce().timing().asked(), input.end())
                                : Optional.empty()));
    }

    /** For when the ledger has been finished. */
    public void addTo(Summary step) {
        listen();
        examine(List.copyOf(inputs));
        inputs.clear();
        long traced = explainer.inputs();
        String share = Text.count(traced) + " of " + Text.count(measured) + " inputs";
        if (traced > 0 && traced >= MIN_TRACED_SHARE * measured) {
            step.details.add(explainer.explanation(
                    traced == measured
                            ? List.of()
                            : List.of("The figures are of the " + share + " whose way is known.")));
        } else if (measured > 0) {
            step.findings.add(
                    Finding.Kind.FAILED.saying(
                            "The relay saw the fetches of " + share
                                    + ", so there is no explanation.  The job must connect to $BENCH_BOOTSTRAP_SERVERS, or to the port of --broker-port."));
        }
    }

    /** What it holds, for a check that it does not grow. */
    long size() {
        return wire.size() + outputs.size() + inputs.size();
    }
}
