package bench.runner.worker;

import static java.util.Objects.requireNonNull;

import bench.api.internal.WallClock;
import bench.core.Clock;
import bench.core.ledger.Beat;
import bench.core.ledger.Beats;
import bench.core.ledger.LoadLedger;
import bench.core.ledger.Numbering;
import bench.core.result.Finding;
import bench.core.result.Phase;
import bench.core.spec.Load;
import bench.core.spec.Scenario;
import bench.core.spec.Settings;
import bench.producers.Records;
import bench.producers.SendLog;
import bench.producers.Sender;
import bench.producers.WorkerRecords;
import bench.runner.kafka.Senders;
import bench.runner.kafka.Topics;
import bench.runner.process.Stall;
import bench.runner.process.Supervisor;
import bench.runner.process.VitalsWatch;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Sends its part of every load. */
final class LoadDuty extends TimedDuty {
    private @Nullable Sender sender;
    private @Nullable LoadLedger ledger;

    LoadDuty(Desk desk) {
        super(desk);
    }

    @Override
    public Letter start() {
        return new Letter.Started(Map.of());
    }

    @Override
    void open(Beats seconds, long brokerMicros) {
        int worker = desk.brief().index();
        Supervisor supervisor = desk.supervisor();
        Topics.Topic topic = desk.site().topic();
        Numbering numbering = desk.site().setup().numbering();
        Scenario own = desk.scenario().with(Settings.SEED, desk.scenario().get(Settings.SEED) + worker);
        Records records = new WorkerRecords(desk.payloads(own, desk.site().run()), own, numbering, worker);
        SendLog log = new SendLog(records::expected, SendLog.Offsets.NOBODY);
        LoadLedger book = new LoadLedger(numbering, worker, topic.appendTimes(), seconds);
        long offset = offsetMicros;
        Sender opened = Senders.open(
                Sender.Target.of(own, desk.connection(), topic.name(), topic.partitions(), worker),
                records,
                log,
                new Clock(() -> WallClock.micros() - offset, System::nanoTime, LockSupport::parkNanos));
        desk.onClose().accept(opened);
        Stall acks = new Stall(supervisor, own.get(Settings.STALL_TIMEOUT));
        desk.watch(() -> {
            log.drainTo(book);
            Senders.check(opened, supervisor, "A send failed");
            if (acks.stalled(book.answered(), book.awaitsAcks())) {
                throw supervisor.failure(Finding.Kind.HUNG, "The broker hung", ": no ack " + acks.forHowLong() + ".");
            }
        });
        sender = opened;
        ledger = book;
        // So that no measured message waits for a connection.
        opened.sendMarkers(1);
    }

    /** A worker that is far behind may never come to the measured load, and must not give the account of the one before. */
    @Override
    void begin(long startMicros) {
        requireNonNull(ledger).beginStep(Phase.MEASURE, startMicros);
    }

    @Override
    public Letter obey(Letter order) {
        if (order instanceof Letter.Apply apply) {
            requireNonNull(sender)
                    .apply(apply.turns().stream()
                            .map(turn -> turn.partOf(
                                    desk.brief().index(),
                                    desk.site().setup().numbering().workers(),
                                    WallClock.micros() - offsetMicros))
                            .toArray(Load[]::new));
            return new Letter.Done();
        }
        return super.obey(order);
    }

    @Override
    Letter answer(Letter.Ask ask) {
        Sender own = requireNonNull(sender);
        LoadLedger book = requireNonNull(ledger);
        if (ask == Letter.Ask.MARKERS) {
            own.sendMarkers();
            return new Letter.Done();
        }
        own.apply();
        desk.supervisor().until(own::finished);
        desk.supervisor().until(() -> !book.awaitsAcks());
        return new Letter.Sends(book.account());
    }

    @Override
    Letter.Report report(Beat beat, Map<String, Double> compileShares) {
        LoadLedger book = requireNonNull(ledger);
        return new Letter.Report(
                beat,
                compileShares.getOrDefault(VitalsWatch.COORDINATOR, 0.0),
                book.lagMicros(),
                book.cooledDownAtMicros(),
                Map.of());
    }
}
