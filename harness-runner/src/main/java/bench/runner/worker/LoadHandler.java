package bench.runner.worker;

import static java.util.Objects.requireNonNull;

import bench.api.internal.Payloads;
import bench.api.internal.WallClock;
import bench.core.Clock;
import bench.core.ledger.distributed.LoadLedger;
import bench.core.ledger.distributed.Numbering;
import bench.core.ledger.distributed.OpenSeconds;
import bench.core.ledger.distributed.OutputLedger;
import bench.core.ledger.distributed.SecondSummary;
import bench.core.result.Finding;
import bench.core.spec.Load;
import bench.core.spec.RunSpec;
import bench.producers.InTurnRecords;
import bench.producers.JobRecords;
import bench.producers.Records;
import bench.producers.SendLog;
import bench.producers.Sender;
import bench.producers.WorkerRecords;
import bench.producers.WorkerSlots;
import bench.producers.schema.SchemaIds;
import bench.runner.kafka.Senders;
import bench.runner.process.Stall;
import bench.runner.process.Supervisor;
import bench.runner.process.VitalsWatch;
import bench.runner.subject.Markers;
import bench.runner.subject.OutputMatcher;
import bench.runner.subject.SentTrials;
import bench.runner.subject.Trials;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends its part of every load, and follows the outputs if there are any. The first also sends the trials. */
final class LoadHandler extends ReportingHandler {
    /** More markers than a worker sends to a partition as it connects, which is one for each producer at most. */
    private static final long MARKERS_EACH = 1000;

    private final int worker;
    private final Numbering numbering;
    private final Optional<JobRecords> job;
    private final Optional<OutputMatcher> matcher;
    private @Nullable Sender sender;
    private @Nullable LoadLedger ledger;
    private @Nullable Trials trials;
    private Optional<OutputFollower> outputs = Optional.empty();

    LoadHandler(WorkerContext context) {
        super(context);
        WorkerMessage.TopicReady ready = context.ready();
        worker = context.assignment().index();
        numbering = ready.setup().numbering();
        Optional<SchemaIds> schemas = context.spec()
                .job()
                .map(any ->
                        new KnownSchemas(requireNonNull(ready.outputs()).schemaIds(), context.registry(ready.name())));
        job = schemas.map(known -> context.jobRecords(ready.inputs(), known));
        matcher = job.map(
                records -> new OutputMatcher(context.spec(), records, schemas.orElseThrow(), context.secrets()));
        // The admin worker counts from 0, and the first worker, which goes on counting, from the highest number.
        job.ifPresent(records -> records.numbers.countMarkersFrom((numbering.workers() - worker) * MARKERS_EACH));
    }

    @Override
    public WorkerMessage start() {
        return new WorkerMessage.Started(ReportingHandler.machineFacts());
    }

    private Records records() {
        RunSpec spec = context.spec();
        Supplier<Payloads> payloads = () -> context.payloads(context.ready().run());
        return spec.workload().hasOutputs()
                ? new InTurnRecords(
                        job.<Records>map(own -> own)
                                .orElseGet(() -> Records.of(payloads.get(), spec.workload(), spec.payload())),
                        numbering,
                        worker)
                : new WorkerRecords(payloads.get(), spec.payload(), numbering, worker);
    }

    @Override
    void open(OpenSeconds seconds, long brokerMicros) {
        Supervisor supervisor = context.supervisor();
        WorkerMessage.TopicReady ready = context.ready();
        RunSpec spec = context.spec();
        Records records = records();
        SendLog log = new SendLog(records::expected, SendLog.Offsets.NOBODY);
        LoadLedger book = new LoadLedger(ready.setup(), worker, seconds);
        Markers markers = new Markers(
                numbering.partitions(),
                partition -> job.map(own -> own.numbers.markersMade(partition)).orElse(0L));
        long offset = offsetMicros;
        if (spec.workload().hasOutputs()) {
            OutputLedger own = new OutputLedger(ready.setup(), spec, book, seconds, ready.topicBook(spec));
            outputs = Optional.of(new OutputFollower(context, own, matcher, log, markers, offset));
        }
        WorkerSlots slots = new WorkerSlots(worker, numbering.workers(), numbering.partitions());
        Sender.Target target = Sender.Target.of(
                spec.load(), context.connection(), ready.topic().name(), slots);
        Clock corrected = new Clock(() -> WallClock.micros() - offset, System::nanoTime, LockSupport::parkNanos);
        Sender opened = Senders.open(target, records, log, corrected);
        context.onClose().accept(opened);
        Stall acks = new Stall(supervisor, spec.timing().stallLimit());
        context.watch(() -> {
            outputs.ifPresentOrElse(OutputFollower::advance, () -> log.drainTo(book));
            Senders.check(opened, supervisor, "A send failed");
            if (acks.stalled(book.answered(), book.awaitsAcks())) {
                throw supervisor.failure(Finding.Kind.HUNG, "The broker hung", ": no ack " + acks.forHowLong() + ".");
            }
        });
        sender = opened;
        ledger = book;
        trials = new SentTrials(
                supervisor,
                opened,
                perSecond -> job.ifPresent(own -> own.hurryMarkers(perSecond)),
                markers,
                Optional::empty);
        // So that no measured message waits for a connection.
        opened.sendMarkers(1);
    }

    @Override
    void begin(long startMicros) {
        requireNonNull(ledger).expectMeasurement();
        outputs.ifPresent(own -> own.begin(startMicros));
    }

    @Override
    void end() {
        outputs.ifPresent(OutputFollower::end);
    }

    @Override
    public WorkerMessage handle(WorkerMessage request) {
        if (request instanceof WorkerMessage.Apply apply) {
            Load[] parts = apply.loads().stream()
                    .map(load -> load.partOf(worker, numbering.workers(), WallClock.micros() - offsetMicros))
                    .toArray(Load[]::new);
            requireNonNull(sender).apply(parts);
        } else if (request instanceof WorkerMessage.Hurry hurry) {
            requireNonNull(trials).hurry(hurry.perSecond());
        } else {
            return outputs.flatMap(own -> own.handle(request)).orElseGet(() -> super.handle(request));
        }
        return new WorkerMessage.Done();
    }

    @Override
    WorkerMessage answer(WorkerMessage.Kind ask) {
        return switch (ask) {
            case MARKERS -> {
                requireNonNull(trials).send();
                yield new WorkerMessage.Done();
            }
            case STOP_MARKERS -> {
                requireNonNull(trials).stop();
                yield new WorkerMessage.Done();
            }
            case ANSWERED -> new WorkerMessage.Answered(requireNonNull(trials).answered());
            default -> stop();
        };
    }

    private WorkerMessage stop() {
        Sender own = requireNonNull(sender);
        LoadLedger book = requireNonNull(ledger);
        own.apply();
        context.supervisor().until(own::finished);
        context.supervisor().until(() -> !book.awaitsAcks());
        return new WorkerMessage.Sends(book.account());
    }

    @Override
    WorkerMessage.Report report(SecondSummary summary, Map<String, Double> compileShares) {
        LoadLedger book = requireNonNull(ledger);
        return new WorkerMessage.Report(
                summary,
                compileShares.getOrDefault(VitalsWatch.COORDINATOR, 0.0),
                book.lagMicros(),
                book.cooledDownAtMicros(),
                outputs.filter(own -> own.book.ledger.outstanding().isFull()).isPresent(),
                outputs.filter(any -> context.spec().cluster().reachable())
                        .map(OutputFollower::doneOffsets)
                        .orElse(Map.of()));
    }
}
