package bench.runner.load;

import static java.util.Objects.requireNonNull;

import bench.core.Text;
import bench.core.ledger.Ledger;
import bench.core.result.Details;
import bench.core.result.Finding;
import bench.core.result.Phase;
import bench.core.spec.Load;
import bench.core.spec.RunSpec;
import bench.core.value.Durations;
import bench.producers.Source;
import bench.runner.process.Stopwatch;
import bench.runner.process.Supervisor;
import bench.runner.scope.ForkScope;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts a job behind a backlog while the load goes on, and times its catching up. */
final class Backlog {
    /** A job that works in batches always has some of the load waiting. The warm-up allows as much. */
    private static final long CAUGHT_UP_SECONDS = 2;

    private final ForkScope scope;
    private final Ledger ledger;
    private final int messages;
    private final Load load;
    private final Duration limit;
    private final Stopwatch sinceLaunch;
    private @Nullable Double catchUpSeconds;

    Backlog(ForkScope scope, Ledger ledger, RunSpec spec) {
        this.scope = scope;
        this.ledger = ledger;
        this.messages = spec.load().backlog();
        this.load = spec.load().measured().as(Phase.WARMUP, Load.UNLIMITED);
        this.limit = spec.timing().maxWarmUp();
        this.sinceLaunch = scope.supervisor().stopwatch();
    }

    /** Leaves the load running. Takes what keeps the ledger up to date, and what says that the disk is full. */
    void launchBehind(Source source, Runnable launch, Runnable feedLedger, Supplier<String> disk) {
        scope.enter("writing the backlog");
        Supervisor.Registration pacing = scope.supervisor().watch(feedLedger);
        try (pacing) {
            source.apply(Load.burst(messages));
            scope.supervisor().until(() -> {
                failIf(disk.get(), ". Lower --backlog.");
                return ledger.outstanding().answeredSends() == messages;
            });
            source.apply(load);
            sinceLaunch.restart();
            scope.watch(this::noteIfCaughtUp);
            launch.run();
        }
    }

    private void noteIfCaughtUp() {
        long usual = Math.max(messages / 100, CAUGHT_UP_SECONDS * load.rate().perSecond());
        if (catchUpSeconds == null
                && ledger.reads() > 0
                && ledger.outstanding().held() / ledger.setup().groups() <= usual) {
            catchUpSeconds = Math.round(sinceLaunch.seconds() * 10) / 10.0;
        }
    }

    Details.CatchUp awaitCatchUp(LoadLoop loop, Supplier<String> noRoom) {
        double groups = ledger.setup().groups();
        loop.enter("catching up", Phase.WARMUP, () -> Math.min(1, ledger.reads() / groups / ledger.sends()));
        scope.supervisor().until(() -> catchUpSeconds != null || loop.piledUp() || sinceLaunch.passed(limit));
        long lost = ledger.steps().first(Phase.WARMUP).orElseThrow().lostOrGarbled();
        if (lost > 0) {
            throw scope.failureOfSubject(
                    Finding.Kind.MISSING,
                    Text.count(lost) + " messages of the backlog were skipped or garbled",
                    ". The job must start at the earliest offset.");
        } else if (catchUpSeconds == null) {
            failIf(noRoom.get(), ". Lower --rate or --backlog.");
            failIf(
                    Text.count(ledger.unfinished()) + " messages were still waiting after " + Durations.format(limit),
                    ". Lower --rate or --backlog, or raise --max-warmup.");
        }
        return new Details.CatchUp(requireNonNull(catchUpSeconds));
    }

    private void failIf(String why, String remedy) {
        if (!why.isEmpty()) {
            throw scope.failureOfSubject(Finding.Kind.FAILED, "The run was given up", ": " + why + remedy);
        }
    }
}
