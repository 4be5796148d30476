package bench.runner.worker;

import static java.util.Objects.requireNonNull;

import bench.api.internal.WallClock;
import bench.core.ledger.LedgerSetup;
import bench.core.ledger.Step;
import bench.core.ledger.distributed.Numbering;
import bench.core.ledger.distributed.OutputLedger;
import bench.core.ledger.distributed.OutputShare;
import bench.core.result.Finding;
import bench.core.value.Durations;
import bench.core.workload.Oracle;
import bench.producers.SendLog;
import bench.runner.kafka.ReaderLag;
import bench.runner.kafka.Topics;
import bench.runner.process.Supervisor;
import bench.runner.subject.Chase;
import bench.runner.subject.Markers;
import bench.runner.subject.OutputMatcher;
import bench.runner.subject.OutputTap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A load worker's part in following the outputs: it reads its share of them, passes on those of other workers' inputs, and accounts for its own. */
final class OutputFollower {
    final OutputLedger book;
    private final WorkerContext context;
    private final Supervisor supervisor;
    private final int worker;
    private final Numbering numbering;
    private final WorkerMessage.OutputTopics topics;
    private final List<String> names;
    private final Optional<OutputMatcher> matcher;
    private final Optional<Sightings> sightings;
    private final SendLog sends;
    private final Markers markers;
    private final long offsetMicros;
    private Optional<OutputTap> tap = Optional.empty();
    private List<Integer> team = List.of();
    private ReaderLag lag = ReaderLag.NONE;
    private long longestForwardingMicros;

    /** Takes what matches the outputs of the user's job, and what to take off the worker's clock. */
    OutputFollower(
            WorkerContext context,
            OutputLedger book,
            Optional<OutputMatcher> matcher,
            SendLog sends,
            Markers markers,
            long offsetMicros) {
        this.context = context;
        this.supervisor = context.supervisor();
        this.worker = context.assignment().index();
        this.numbering = context.ready().setup().numbering();
        this.topics = requireNonNull(context.ready().outputs());
        this.names = topics.all().stream().map(Topics.Topic::name).toList();
        this.book = book;
        this.matcher = matcher;
        this.sends = sends;
        this.markers = markers;
        this.offsetMicros = offsetMicros;
        this.sightings = Optional.ofNullable(topics.sightings()).map(topic -> new Sightings(context, topic.name()));
        context.onClose().accept(() -> tap.ifPresent(OutputTap::close));
    }

    /** From the end of the topics, so only while no message is in flight. */
    private void read(OutputShare share) {
        tap.ifPresent(OutputTap::close);
        team = share.team();
        List<TopicPartition> all = OutputTap.partitionsOf(topics.all());
        List<TopicPartition> own = IntStream.range(0, all.size())
                .filter(place -> share.reads(worker, place))
                .mapToObj(all::get)
                .toList();
        OutputTap.Reader reader = matcher.<OutputTap.Reader>map(job -> job)
                .orElseGet(() -> OutputTap.Reader.of(
                        context.spec().workload().oracle().orElseThrow(),
                        context.ready().run()));
        tap = own.isEmpty()
                ? Optional.empty()
                : Optional.of(new OutputTap(
                        context.connection(), own, context.spec().timing().startTimeout(), reader));
        tap.ifPresent(opened -> opened.awaitPosition(supervisor));
    }

    /** The sends come first, since an output may be seen before its send has reached the ledger. */
    void advance() {
        List<Sightings.Row> mine =
                new ArrayList<>(sightings.map(others -> others.take(supervisor)).orElse(List.of()));
        long nowMicros = WallClock.micros() - offsetMicros;
        mine.forEach(row -> longestForwardingMicros = Math.max(longestForwardingMicros, nowMicros - row.seenMicros()));
        for (OutputTap.Seen seen : tap.map(own -> own.take(supervisor)).orElse(List.of())) {
            long number = seen.output().seq();
            int sender = number < 0 ? 0 : numbering.senderOf(number);
            var row = new Sightings.Row(
                    seen.output(),
                    names.indexOf(seen.sighting().topic()),
                    seen.writtenMillis(),
                    seen.sighting().atMicros() - offsetMicros);
            if (sender == worker) {
                mine.add(row);
            } else if (Collections.binarySearch(team, sender) >= 0) {
                sightings.orElseThrow().add(sender, row);
            }
        }
        sightings.ifPresent(Sightings::flush);
        sends.drainTo(book);
        mine.forEach(this::account);
        book.advance(WallClock.micros() - offsetMicros);
    }

    private void account(Sightings.Row row) {
        long number = row.output().seq();
        if (number < 0) {
            markers.answer(
                    (int) Math.min(numbering.partitions() - 1, -1 - number),
                    row.output().answer());
        } else if (numbering.seqOf(number) >= book.ledger.sends()) {
            throw supervisor
                    .failure(
                            Finding.Kind.WRONG_OUTPUT,
                            "An output named message " + number + ", which was never sent,",
                            ".")
                    .ofTheJob();
        } else {
            book.seen(
                    new Oracle.Output(numbering.seqOf(number), row.output().answer()),
                    names.get(row.topic()),
                    row.topic() >= topics.answers().size(),
                    row.writtenMillis(),
                    row.seenMicros());
        }
    }

    /** A measurement will start at this time. */
    void begin(long startMicros) {
        book.expectMeasurement(startMicros);
        longestForwardingMicros = 0;
        tap.ifPresent(OutputTap::beginStep);
    }

    void end() {
        lag = tap.map(OutputTap::lag).orElse(ReaderLag.NONE);
    }

    /** A late word from another worker changes no time, unless the input has been given up by then. */
    private ReaderLag lagWithForwarding() {
        LedgerSetup setup = book.ledger.setup();
        return longestForwardingMicros
                        > Durations.micros(
                                setup.workload().tracking().patience().plus(setup.outage()))
                ? new ReaderLag(lag.share(), longestForwardingMicros, lag.throttled())
                : lag;
    }

    /** Nothing for a request that is not about the outputs. */
    Optional<WorkerMessage> handle(WorkerMessage request) {
        if (request instanceof WorkerMessage.ReadOutputs order) {
            read(order.share());
            return Optional.of(new WorkerMessage.Done());
        } else if (request instanceof WorkerMessage.Settle settle) {
            return Optional.of(new WorkerMessage.Settled(book.settle(settle.drained()), lagWithForwarding()));
        }
        return request instanceof WorkerMessage.Request plain
                ? Optional.ofNullable(answer(plain.ask()))
                : Optional.empty();
    }

    private @Nullable WorkerMessage answer(WorkerMessage.Kind ask) {
        return switch (ask) {
            case REACHED_END -> {
                book.reachedEnd(WallClock.micros() - offsetMicros);
                yield new WorkerMessage.Done();
            }
            case FOLLOWED ->
                new WorkerMessage.Followed(
                        Chase.Inputs.State.of(book.ledger),
                        book.measured().filter(Step::closed).isPresent(),
                        sightings.map(own -> own.forwarded).orElse(0L),
                        sightings.map(own -> own.received).orElse(0L));
            case MISMATCH ->
                new WorkerMessage.Mismatched(
                        matcher.flatMap(OutputMatcher::mismatch).orElse(null));
            case OUTPUT_SAMPLE ->
                new WorkerMessage.Sampled(matcher.map(OutputMatcher::sample).orElse(Map.of()));
            default -> null;
        };
    }

    /** What nobody will read again. An output may still be wanted by another team. */
    Map<String, Map<Integer, Long>> doneOffsets() {
        Map<String, Map<Integer, Long>> done = new HashMap<>();
        BiConsumer<TopicPartition, Long> put =
                (partition, offset) -> done.computeIfAbsent(partition.topic(), first -> new HashMap<>())
                        .put(partition.partition(), offset);
        IntStream.range(0, numbering.partitions())
                .forEach(partition -> put.accept(
                        new TopicPartition(context.ready().topic().name(), partition),
                        book.ledger.outstanding().doneOffset(partition)));
        tap.filter(any -> team.size() == numbering.workers())
                .ifPresent(own -> own.offsets().forEach(put));
        sightings.ifPresent(own ->
                put.accept(new TopicPartition(requireNonNull(topics.sightings()).name(), worker), own.offset()));
        return done;
    }
}
