package bench.runner.worker;

import bench.api.internal.WallClock;
import bench.core.ledger.Beat;
import bench.core.ledger.Beats;
import bench.core.ledger.Stretch;
import bench.core.result.Cores;
import bench.runner.process.Machine;
import bench.runner.process.VitalsWatch;
import java.util.Map;
import java.util.function.Supplier;

/** What load workers and readers share: a corrected clock, a report each second, and their vitals. */
abstract class TimedDuty implements Duty {
    final Desk desk;
    final VitalsWatch vitals = new VitalsWatch();
    long offsetMicros;
    private Beats beats = new Beats(0);
    private Supplier<Cores> cores = () -> Cores.UNKNOWN;

    TimedDuty(Desk desk) {
        this.desk = desk;
        desk.onClose().accept(vitals);
        desk.watch(vitals::sample);
    }

    /** The clock has been set, and the ledger is to fill these seconds. */
    abstract void open(Beats seconds, long brokerMicros);

    abstract Letter.Report report(Beat beat, Map<String, Double> compileShares);

    abstract Letter answer(Letter.Ask ask);

    /** A measurement will start at this time. */
    void begin(long startMicros) {}

    @Override
    public Letter obey(Letter order) {
        if (order instanceof Letter.SetClock clock) {
            offsetMicros = clock.offsetMicros();
            beats = new Beats(clock.firstSecond());
            open(beats, clock.brokerMicros());
            desk.watch(this::reportIfDue);
        } else if (order instanceof Letter.Begin begin) {
            begin(begin.startMicros());
            vitals.start();
            cores = Machine.watchCores(() -> 0);
        } else if (order instanceof Letter.Usage usage) {
            vitals.awaitReports(desk.supervisor());
            return new Letter.Used(vitals.over(
                    usage.originMicros() + offsetMicros,
                    new Stretch(
                            usage.fromMicros() + offsetMicros,
                            usage.toMicros() + offsetMicros,
                            beats.handled(usage.fromMicros(), usage.toMicros()))));
        } else if (!(order instanceof Letter.Order plain)) {
            throw Duty.unknown(order);
        } else if (plain.ask() == Letter.Ask.BROKER_CLOCK) {
            return new Letter.Ahead(BrokerClock.measure(desk).reversed());
        } else if (plain.ask() == Letter.Ask.END) {
            vitals.stop(cores.get());
        } else {
            return answer(plain.ask());
        }
        return new Letter.Done();
    }

    private void reportIfDue() {
        long nowMicros = WallClock.micros();
        beats.close(nowMicros - offsetMicros)
                .ifPresent(beat -> desk.post()
                        .accept(report(beat, vitals.compileShares(nowMicros - 1_200_000, nowMicros - 200_000))));
    }
}
