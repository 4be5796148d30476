package bench.runner;

import bench.api.internal.Causes;
import bench.api.internal.SampleRing;
import bench.api.internal.WallClock;
import bench.core.Text;
import bench.core.ledger.Ledger;
import bench.core.ledger.Phase;
import bench.core.ledger.Step;
import bench.core.result.Finding;
import bench.core.result.SpanStats;
import bench.core.scenario.Durations;
import bench.core.scenario.Settings;
import bench.producers.Sender;
import bench.runner.process.ChildProcess;
import bench.runner.process.Stopwatch;
import java.time.Duration;
import java.util.BitSet;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** A fork's messages on their way: feeds the ledger from the sender and the engine, and notices when either stalls. */
final class Traffic {
    /** Sending stops before the messages in flight fill half of the heap. */
    private static final long MAX_HELD =
            Math.min(16_000_000, Runtime.getRuntime().maxMemory() / 2 / 100);

    final Ledger ledger;
    final Sender sender;
    final ChildProcess engine;

    private final Fork fork;
    private final Duration stallTimeout;
    private final BitSet markedPartitions = new BitSet();
    private final Stopwatch sinceAck = new Stopwatch();
    private final Stopwatch sinceRead = new Stopwatch();
    private final Stopwatch sinceStatus = new Stopwatch();
    private long answeredBefore;
    private long readsBefore;
    private long sendsAtStatus;
    private DoubleSupplier fraction = () -> Double.NaN;
    private @Nullable Phase shownPhase;

    Traffic(Fork fork, Ledger ledger, Sender sender, ChildProcess engine) {
        this.fork = fork;
        this.ledger = ledger;
        this.sender = sender;
        this.engine = engine;
        this.stallTimeout = fork.scenario().get(Settings.STALL_TIMEOUT);
        engine.onSamples(this::takeReads);
    }

    void awaitMarkers() {
        int partitions = ledger.setup().partitions();
        Duration limit = fork.scenario().get(Settings.START_TIMEOUT);
        sender.sendMarkers();
        if (!fork.supervisor().within(limit, () -> markedPartitions.cardinality() == partitions)) {
            throw engine.failure(
                    Finding.Kind.HUNG,
                    "had read from " + markedPartitions.cardinality() + " of " + partitions + " partitions after "
                            + Durations.format(limit),
                    "");
        }
    }

    /** Names a phase, and from now on shows this step's figures and this share as done. */
    void enter(String description, Phase phase, DoubleSupplier done) {
        fork.enter(description);
        shownPhase = phase;
        fraction = done;
    }

    boolean piledUp() {
        return ledger.held() > MAX_HELD;
    }

    /** Stops sending, and waits until the engine has read everything or has been reading for the drain timeout. */
    void drain() {
        sender.apply();
        Duration limit = fork.scenario().get(Settings.DRAIN_TIMEOUT);
        fork.supervisor().until(sender::finished);
        if (!fork.supervisor().within(limit, ledger::caughtUp)) {
            // Only an engine that is still reading is slow. One that is not has hung, which the check will say.
            long readsAtLimit = ledger.reads();
            fork.supervisor()
                    .until(() -> ledger.caughtUp()
                            || (ledger.reads() > readsAtLimit && ledger.answeredSends() == ledger.sends()));
        }
        // The commits and vitals of the last moments are in the children's next report.
        fork.supervisor().within(Duration.ofMillis(250), () -> false);
    }

    private void takeReads(long[] rows) {
        sender.drainTo(ledger);
        for (int at = 0; at < rows.length; at += SampleRing.WIDTH) {
            int partition = (int) rows[at + 1];
            try {
                if (rows[at] >= 0) {
                    ledger.read(rows[at], partition, rows[at + 2], rows[at + 3], rows[at + 4]);
                } else {
                    markedPartitions.set(
                            Objects.checkIndex(partition, ledger.setup().partitions()));
                }
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw engine.failure(Finding.Kind.FAILED, "reported nonsense", String.valueOf(e.getMessage()));
            }
        }
    }

    void check() {
        Optional<Throwable> failure = sender.failure();
        sender.drainTo(ledger);
        ledger.advance(WallClock.micros());
        if (failure.isPresent()) {
            throw fork.supervisor()
                    .failure(Finding.Kind.SEND_FAILED, "A send failed", ": " + Causes.describe(failure.get()));
        }
        checkProgress();
        if (shownPhase != null && sinceStatus.passed(Duration.ofSeconds(1))) {
            showStatus(shownPhase);
        }
    }

    private void checkProgress() {
        long unanswered = ledger.sends() - ledger.answeredSends();
        if (unanswered == 0 || ledger.answeredSends() > answeredBefore) {
            sinceAck.restart();
        }
        if (ledger.backlog() <= unanswered || ledger.reads() > readsBefore || ledger.caughtUp()) {
            sinceRead.restart();
        }
        answeredBefore = ledger.answeredSends();
        readsBefore = ledger.reads();
        String limit = Durations.format(stallTimeout);
        if (sinceAck.passed(stallTimeout)) {
            throw fork.supervisor()
                    .failure(
                            Finding.Kind.HUNG,
                            "The broker hung",
                            ": no ack for " + limit + ". The logs are in "
                                    + fork.files.log().getParent());
        } else if (sinceRead.passed(stallTimeout)) {
            throw engine.failure(
                    Finding.Kind.HUNG,
                    "hung",
                    "it read nothing for " + limit + " (--stall-timeout), with " + Text.count(ledger.backlog())
                            + " messages waiting");
        }
    }

    private void showStatus(Phase phase) {
        String span = ledger.setup().headline().label();
        SpanStats latest = ledger.last(phase)
                .map(Step::closedSeconds)
                .filter(seconds -> !seconds.isEmpty())
                .map(seconds -> seconds.get(seconds.size() - 1).get(span))
                .orElse(null);
        fork.workshop
                .progress()
                .status(new Progress.Status(
                        fraction.getAsDouble(),
                        (ledger.sends() - sendsAtStatus) / sinceStatus.seconds(),
                        ledger.backlog(),
                        span,
                        latest));
        sendsAtStatus = ledger.sends();
        sinceStatus.restart();
    }
}
