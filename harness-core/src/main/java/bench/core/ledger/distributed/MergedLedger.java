package bench.core.ledger.distributed;

import static bench.core.ledger.distributed.OpenSeconds.SECOND_MICROS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import bench.core.ledger.Recorder;
import bench.core.result.Details;
import bench.core.result.Phase;
import bench.core.result.Span;
import bench.core.result.SpanStats;
import bench.core.spec.RunSpec;
import bench.core.summary.Count;
import bench.core.summary.LoadAccount;
import bench.core.summary.SendTimes;
import bench.core.summary.Stretch;
import bench.core.summary.Summary;
import bench.core.summary.Tally;
import bench.core.summary.Timeline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The coordinator's ledger where there are workers. It adds their summaries up, and never sees a message. */
public final class MergedLedger implements LoadAccount {
    /**
     * What every ledger of a fork must know beforehand.
     *
     * @param anyOrder whether the readers owe no order
     * @param oneProducer whether each lane is written in its own order
     * @param headline one that ends at an output has the load workers follow the outputs, in place of the readers' reads
     */
    public record Setup(
            Numbering numbering,
            int readers,
            boolean appendTimes,
            boolean scheduled,
            boolean anyOrder,
            boolean oneProducer,
            Span headline) {
        /** A message has room for one time, and carries when it was due if it has such a time. */
        Span carried() {
            return scheduled ? Span.DUE_READ : Span.SENT_READ;
        }

        /** Through a fault it begins at {@code due}, so that the producer's stall counts. */
        public static Span headlineOf(RunSpec spec, boolean appendTimes) {
            boolean outputs = spec.workload().hasOutputs();
            if (appendTimes && !spec.faults().any()) {
                return outputs ? Span.APPEND_SEEN : Span.APPEND_READ;
            } else if (spec.load().rate().scheduled()) {
                return outputs ? Span.DUE_SEEN : Span.DUE_READ;
            }
            return outputs ? Span.SENT_SEEN : Span.SENT_READ;
        }
    }

    /** One that every worker has reported. */
    private record Second(long startMicros, long sent, long measuredSent, long read, Map<String, SpanStats> spans) {}

    private final Setup setup;
    private final Recorder recorder;
    private final List<Second> seconds = new ArrayList<>();
    private final NavigableMap<Long, Phase> steps = new TreeMap<>();
    private final Map<Long, OpenSeconds.Open> open = new HashMap<>();
    private final long[] nextSeconds;
    private final Tally inAll = new Tally();

    /** The measured messages of the last step: their counts at each worker, and their spans in all. */
    private final List<Tally> byWorker = new ArrayList<>();

    private final Tally measuredSpans = new Tally();
    private Optional<Settlement> accounts = Optional.empty();
    private long nextSecond;
    private long lagMicros;

    public MergedLedger(Setup setup, long firstSecond, Recorder recorder) {
        this.setup = setup;
        this.recorder = recorder;
        nextSecond = firstSecond;
        nextSeconds = new long[setup.numbering().workers() + setup.readers()];
        Arrays.fill(nextSeconds, firstSecond);
        Stream.generate(Tally::new).limit(nextSeconds.length).forEach(byWorker::add);
    }

    /** A measurement begins on a whole second. */
    public void beginStep(Phase phase, long startMicros) {
        steps.put(startMicros, phase);
        if (phase == Phase.MEASURE) {
            measuredSpans.reset();
            byWorker.forEach(Tally::reset);
            accounts = Optional.empty();
        }
    }

    /** The load workers are numbered first, and then the readers. */
    public void take(int worker, SecondSummary summary) {
        if (summary.second() != nextSeconds[worker]++) {
            throw new IllegalArgumentException(
                    "expected second " + (nextSeconds[worker] - 1) + ", got " + summary.second());
        }
        OpenSeconds.Open second = open.computeIfAbsent(summary.second(), OpenSeconds.Open::new);
        second.measured().add(summary.measured());
        second.other().add(summary.other());
        byWorker.get(worker).add(summary.measured().withoutSpans());
        if (nextSeconds[slowest()] > nextSecond) {
            close(requireNonNull(open.remove(nextSecond++)));
        }
    }

    /** Takes how late the last send of the latest worker was. */
    public void lagging(long micros) {
        lagMicros = micros;
    }

    /** Takes the workers' final accounts of the measured step. What was sent after it is a cool-down. */
    public void settle(Settlement settled) {
        accounts = Optional.of(settled);
        steps.put(endMicros(), Phase.COOLDOWN);
    }

    private void close(OpenSeconds.Open second) {
        long startMicros = second.second() * SECOND_MICROS;
        Tally timed = second.measured();
        Tally other = second.other();
        Stream.of(Count.values()).forEach(count -> inAll.add(count, timed.get(count) + other.get(count)));
        measuredSpans.addSpans(timed);
        timed.forEachHistogram((span, micros) ->
                recorder.interval(span, span == headline(), startMicros, startMicros + SECOND_MICROS, micros));
        Long step = steps.floorKey(startMicros);
        Tally shown = step != null && steps.get(step) == Phase.MEASURE ? timed : other;
        long sent = timed.get(Count.SENT) + other.get(Count.SENT);
        long read = timed.get(Count.READ) + other.get(Count.READ);
        seconds.add(new Second(startMicros, sent, timed.get(Count.SENT), read, shown.stats()));
    }

    /** The worker whose reports are the furthest behind. */
    public int slowest() {
        int slowest = 0;
        for (int worker = 1; worker < nextSeconds.length; worker++) {
            slowest = nextSeconds[worker] < nextSeconds[slowest] ? worker : slowest;
        }
        return slowest;
    }

    /** Every worker has reported until this time, and the counts below are as of then. */
    public long knownUntilMicros() {
        return nextSecond * SECOND_MICROS;
    }

    @Override
    public Span headline() {
        return setup.headline();
    }

    @Override
    public long sends() {
        return inAll.get(Count.SENT);
    }

    @Override
    public long reads() {
        return inAll.get(Count.READ);
    }

    @Override
    public long unfinished() {
        return Math.max(0, sends() - inAll.get(Count.FAILED) - reads());
    }

    public long unanswered() {
        return sends() - inAll.get(Count.ACKED) - inAll.get(Count.FAILED);
    }

    private Optional<Long> startOf(Phase phase) {
        return steps.descendingMap().entrySet().stream()
                .filter(step -> step.getValue() == phase)
                .map(Map.Entry::getKey)
                .findFirst();
    }

    @Override
    public Optional<StepProgress> progress(Phase phase) {
        List<Second> own = startOf(phase)
                .map(start -> secondsBetween(start, Long.MAX_VALUE))
                .orElse(List.of());
        if (own.isEmpty()) {
            return Optional.empty();
        }
        long sent = own.stream().mapToLong(Second::sent).sum();
        List<Map<String, SpanStats>> spans = own.stream().map(Second::spans).toList();
        return Optional.of(new StepProgress(sent, (double) sent / own.size(), lagMicros, spans));
    }

    private List<Second> secondsBetween(long fromMicros, long toMicros) {
        return seconds.stream()
                .filter(second -> second.startMicros() >= fromMicros && second.startMicros() < toMicros)
                .toList();
    }

    /** Just after the last measured send. */
    private long endMicros() {
        return accounts.stream()
                .flatMap(known -> known.loads().stream())
                .map(LoadLedger.Account::times)
                .filter(times -> times.sent() > 0)
                .mapToLong(times -> times.lastSentMicros() + 1)
                .max()
                .orElse(knownUntilMicros());
    }

    /** The whole seconds that are nearest to the measurement. */
    @Override
    public Stretch measured() {
        Long from = startOf(Phase.MEASURE).orElse(null);
        if (from == null) {
            return Stretch.NONE;
        }
        long to = from + Math.max(1, Math.round((endMicros() - from) / 1e6)) * SECOND_MICROS;
        long read = secondsBetween(from, to).stream().mapToLong(Second::read).sum();
        return new Stretch(from, to, read);
    }

    /** A worker's measured messages. Those of a load worker are the ones that it sent, whoever read them. */
    public Tally tallyOf(int worker) {
        Tally tally = new Tally();
        tally.add(byWorker.get(worker));
        accounts.filter(known -> worker < known.byWorker().size()).ifPresent(known -> {
            // What its seconds said was only for following the load.
            tally.add(Count.READ, -tally.get(Count.READ));
            tally.add(known.byWorker().get(worker));
        });
        return tally;
    }

    /** After a failure there are no accounts, and it has what was reported until then. */
    @Override
    public Summary summary() {
        Optional<Long> start = startOf(Phase.MEASURE);
        if (start.isEmpty()) {
            return Summary.none(knownUntilMicros());
        }
        Summary summary =
                new Summary(headline(), accounts.isPresent() ? setup.numbering().partitions() : 0, start.get());
        summary.total.add(measuredSpans);
        IntStream.range(0, accounts.isPresent() ? setup.numbering().workers() : byWorker.size())
                .forEach(worker -> summary.total.add(tallyOf(worker)));
        accounts.ifPresentOrElse(known -> known.addTo(summary), () -> {
            summary.total.add(
                    Count.UNREAD, Math.max(0, summary.total.get(Count.ACKED) - summary.total.get(Count.READ)));
            summary.senders.add(SendTimes.over(new Stretch(start.get(), endMicros(), summary.total.get(Count.SENT))));
        });
        return summary;
    }

    /** Nothing before the first ack. Takes how far the broker's clock was taken to be ahead. */
    public Optional<Details.BrokerClock> brokerClock(long correctionMicros) {
        return accounts.flatMap(known -> known.brokerClock(correctionMicros));
    }

    /** It begins with the first whole second of the first step. */
    @Override
    public Timeline timeline() {
        Timeline timeline = new Timeline(1);
        long current = Long.MAX_VALUE;
        for (Second second : seconds) {
            Map.Entry<Long, Phase> step =
                    requireNonNullElse(steps.floorEntry(second.startMicros()), Map.entry(0L, Phase.COOLDOWN));
            if (step.getKey() != current) {
                current = step.getKey();
                timeline.beginStep(step.getValue(), second.startMicros());
            }
            Timeline.Second own = timeline.at(second.startMicros());
            own.sent = second.sent();
            own.read = second.read();
            own.spans.putAll(second.spans());
            Long next = steps.higherKey(second.startMicros());
            if (step.getValue() == Phase.MEASURE && next != null && next < own.endMicros) {
                // The cool-down began within this second, and its messages are left out of it.
                long afterwards = own.sent - second.measuredSent();
                long readAfterwards = Math.min(own.read, afterwards);
                Timeline.Second rest = timeline.get(timeline.beginStep(Phase.COOLDOWN, next));
                own.sent -= afterwards;
                own.read -= readAfterwards;
                rest.sent = afterwards;
                rest.read = readAfterwards;
                rest.finished = readAfterwards;
            }
            own.finished = own.read;
        }
        return timeline;
    }
}
