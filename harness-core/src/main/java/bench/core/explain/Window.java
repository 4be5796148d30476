package bench.core.explain;

import static java.util.stream.Collectors.groupingBy;

import bench.core.ledger.Delivery;
import bench.core.result.TracePart;
import bench.core.spec.InputTopics;
import bench.core.summary.Stretch;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Some seconds of inputs, and all that the job did on the wire meanwhile. */
final class Window {
    /** A sender that is this late was stopped, and the job most likely with it. */
    private static final long STALL_MICROS = 5000;

    private static final long LEAST_QUEUE_MICROS = 20_000;

    final List<Trace> traces;
    final Library consumer;
    final Library producer;
    final InputTopics topics;
    final Tracer.Subject subject;

    /** Whether time in the job can be told from time in its producer. */
    final boolean handOverKnown;

    final Activity activity;
    final Unclaimed waiting;
    final Unclaimed held;
    private final List<WireEvent> events;

    /** Takes at least one trace, and the events in the order of their requests. */
    Window(
            List<Trace> traces,
            List<WireEvent> events,
            Libraries.InUse libraries,
            InputTopics topics,
            Tracer.Subject subject) {
        this.topics = topics;
        this.traces = traces;
        this.events = events;
        this.subject = subject;
        this.consumer = libraries.consumer();
        this.producer = libraries.producer();
        this.handOverKnown = !subject.hasOutputs() || HandOver.place(traces, producer, subject.mayWork());
        this.activity = new Activity(traces);
        this.waiting = Unclaimed.forTheJob(traces);
        this.held = Unclaimed.inTheProducer(traces);
        Intervals stalls = Intervals.of(traces.stream()
                .map(trace -> trace.input)
                .filter(input -> input.due() != Delivery.UNKNOWN && input.sent() - input.due() > STALL_MICROS)
                .map(input -> new Intervals.Interval(input.due(), input.sent())));
        // A sender that is behind for good says nothing of the host.
        if (2 * stalls.length() < activity.elapsedMicros) {
            waiting.claim(stalls);
            held.claim(stalls);
        }
    }

    <E extends WireEvent> Stream<E> events(Class<E> type) {
        return events.stream().filter(type::isInstance).map(type::cast);
    }

    List<WireEvent.Timing> calls(WireEvent.Purpose purpose) {
        return events(WireEvent.Call.class)
                .filter(call -> call.purpose() == purpose)
                .map(WireEvent.Call::timing)
                .toList();
    }

    /** The silences that have had no cause yet. */
    Silences silences(Predicate<Intervals.Interval> which) {
        return new Silences(
                activity.silences.stream()
                        .filter(silence -> !waiting.covers(silence))
                        .filter(which)
                        .toList(),
                activity);
    }

    /** Tells whether the job began no request in a time, apart from its edges. */
    Predicate<Intervals.Interval> quietOnTheWire() {
        Intervals requests = Intervals.of(events.stream()
                .map(event -> new Intervals.Interval(
                        event.timing().begun(), event.timing().begun() + 1)));
        return time -> requests.overlap(time.widened(-time.length() / 4, -time.length() / 4)) == 0;
    }

    /** The inputs whose outputs left in each request, in order. */
    List<List<Trace>> byRequest() {
        return List.copyOf(traces.stream()
                .collect(groupingBy(trace -> trace.sent, TreeMap::new, Collectors.toList()))
                .values());
    }

    /** Whether the wait for the job rises or falls through the window, as that of a queue does. */
    boolean queues() {
        int quarter = Math.max(1, traces.size() / 4);
        long change = Math.abs(
                waits(traces.subList(traces.size() - quarter, traces.size())).median()
                        - waits(traces.subList(0, quarter)).median());
        return change > Math.max(LEAST_QUEUE_MICROS, activity.elapsedMicros / 100);
    }

    /** Whether the job has many inputs in hand at once, so that none of them waits for the calls of another. */
    boolean concurrent() {
        return waits(traces).at(0.05) > 5 * activity.microsPerInput() && !queues();
    }

    private static Quantiles waits(List<Trace> some) {
        return new Quantiles(some.stream().mapToLong(trace -> trace.done - trace.waitingSince()));
    }

    /** For evidence that rests on when the job was done with an input. */
    String caveat() {
        String linger = producer.settings().getOrDefault(CauseKind.PRODUCER_LINGER.code(), "linger.ms");
        return handOverKnown
                ? ""
                : " A producer that holds each record alone would look the same, so check " + Library.nameIn(linger)
                        + " too.";
    }

    double cores() {
        return subject.cores().applyAsDouble(stretch());
    }

    Stretch stretch() {
        return new Stretch(
                traces.get(0).input.sent(), traces.get(traces.size() - 1).input.sent(), traces.size());
    }

    long[] lengths(TracePart part, Predicate<Trace> of) {
        return traces.stream()
                .mapToLong(trace -> of.test(trace) ? trace.length(part) : 0)
                .toArray();
    }
}
