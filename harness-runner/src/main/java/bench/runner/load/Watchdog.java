package bench.runner.load;

import bench.core.Text;
import bench.core.ledger.Ledger;
import bench.core.result.Finding;
import bench.runner.process.FailureSource;
import bench.runner.process.Stall;
import bench.runner.process.Supervisor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;

/** Notices from the ledger's counts that the broker or the engine has stalled, or that no more can be sent. */
final class Watchdog {

    /** No send for this long is a pause in the load. */
    private static final Duration PAUSE = Duration.ofSeconds(2);

    private final Supervisor supervisor;
    private final Ledger ledger;
    private final FailureSource engine;
    private final Supplier<String> disk;
    private final Path log;
    private final Stall sends;
    private final Stall acks;
    private final Stall reads;
    private final Stall writes;
    private String noRoom = "";

    Watchdog(
            Supervisor supervisor,
            Ledger ledger,
            FailureSource engine,
            Supplier<String> disk,
            Duration limit,
            Path log) {
        this.supervisor = supervisor;
        this.ledger = ledger;
        this.engine = engine;
        this.disk = disk;
        this.log = log;
        this.sends = new Stall(supervisor, PAUSE);
        this.acks = new Stall(supervisor, limit);
        this.reads = new Stall(supervisor, limit);
        this.writes = new Stall(supervisor, limit);
    }

    /** Outputs that stop in a drain are missing, and no hang. */
    void check(boolean draining) {
        boolean sending = !sends.stalled(ledger.sends(), true);
        noRoom = ledger.outstanding().isFull() ? "too many messages had piled up" : disk.get();
        long unanswered = ledger.sends() - ledger.outstanding().answeredSends();
        if (acks.stalled(ledger.outstanding().answeredSends(), unanswered > 0)) {
            String detail = ": no ack " + acks.forHowLong() + ". The logs are in " + log.getParent();
            throw supervisor.failure(Finding.Kind.HUNG, "The broker hung", detail);
        } else if (reads.stalled(
                ledger.reads(),
                ledger.outstanding().backlog() > unanswered
                        && !ledger.outstanding().caughtUp()
                        && (sending || ledger.outstanding().readsToTheEnd()))) {
            String what = ledger.setup().workload().showsReads() ? "it read nothing " : "it answered nothing ";
            String waiting = ", with " + Text.count(ledger.outstanding().backlog()) + " messages waiting";
            throw engine.failure(Finding.Kind.HUNG, "hung", what + reads.forHowLong() + waiting);
        } else if (outputsStalled() && !draining) {
            throw engine.failure(Finding.Kind.HUNG, "hung", "it wrote nothing " + writes.forHowLong());
        }
    }

    boolean outputsStalled() {
        return writes.stalled(
                ledger.outstanding().outputs(), ledger.outstanding().outputsDue() > 0);
    }

    /** Why no more can be sent; empty while there is room. */
    String noRoom() {
        return noRoom;
    }
}
