package bench.runner.worker;

import bench.api.internal.WallClock;
import bench.core.ledger.distributed.OpenSeconds;
import bench.core.ledger.distributed.SecondSummary;
import bench.core.result.Cores;
import bench.core.summary.Stretch;
import bench.runner.process.Machine;
import bench.runner.process.VitalsWatch;
import java.util.Map;
import java.util.function.Supplier;

/** What load workers and readers share: a corrected clock, a report each second, and their vitals. */
abstract class ReportingHandler implements RoleHandler {
    final WorkerContext context;
    final VitalsWatch vitals = new VitalsWatch();
    long offsetMicros;
    private OpenSeconds openSeconds = new OpenSeconds(0);
    private Supplier<Cores> cores = () -> Cores.UNKNOWN;

    ReportingHandler(WorkerContext context) {
        this.context = context;
        context.onClose().accept(vitals);
        context.watch(vitals::sample);
    }

    /** The clock has been set, and the ledger is to fill these seconds. */
    abstract void open(OpenSeconds seconds, long brokerMicros);

    abstract WorkerMessage.Report report(SecondSummary summary, Map<String, Double> compileShares);

    abstract WorkerMessage answer(WorkerMessage.Kind ask);

    /** A measurement will start at this time. */
    void begin(long startMicros) {}

    /** The measured load has ended. */
    void end() {}

    /** For the result's environment, in place of the coordinator's. */
    static Map<String, Object> machineFacts() {
        Map<String, Object> facts = Machine.facts();
        facts.remove("coordinatorJava");
        return facts;
    }

    @Override
    public WorkerMessage handle(WorkerMessage request) {
        if (request instanceof WorkerMessage.SetClock clock) {
            offsetMicros = clock.offsetMicros();
            openSeconds = new OpenSeconds(clock.firstSecond());
            open(openSeconds, clock.brokerMicros());
            context.watch(this::reportIfDue);
        } else if (request instanceof WorkerMessage.Begin begin) {
            begin(begin.startMicros());
            vitals.start();
            cores = Machine.watchNode();
        } else if (request instanceof WorkerMessage.Usage usage) {
            vitals.awaitReports(context.supervisor());
            long handled = openSeconds.handled(usage.fromMicros(), usage.toMicros());
            Stretch stretch = new Stretch(usage.fromMicros() + offsetMicros, usage.toMicros() + offsetMicros, handled);
            return new WorkerMessage.Used(vitals.over(usage.originMicros() + offsetMicros, stretch));
        } else if (!(request instanceof WorkerMessage.Request plain)) {
            throw RoleHandler.unknown(request);
        } else if (plain.ask() == WorkerMessage.Kind.BROKER_CLOCK) {
            return new WorkerMessage.Ahead(BrokerClock.measure(context).reversed());
        } else if (plain.ask() == WorkerMessage.Kind.END) {
            vitals.stop(cores.get());
            end();
        } else {
            return answer(plain.ask());
        }
        return new WorkerMessage.Done();
    }

    private void reportIfDue() {
        long nowMicros = WallClock.micros();
        openSeconds.close(nowMicros - offsetMicros).ifPresent(summary -> {
            Map<String, Double> shares = vitals.compileShares(nowMicros - 1_200_000, nowMicros - 200_000);
            context.send().accept(report(summary, shares));
        });
    }
}
