package bench.core.explain;

import bench.core.Text;
import java.util.Optional;

/** The job is silent for most of the time, and does its work in bursts. It sleeps, has a timer, or works on whole batches. */
final class PollPauseRule implements CauseRule {

    @Override
    public Optional<Claim> examine(Window window) {
        Silences silences = window.silences(any -> true);
        double share = silences.share();
        if (share < 0.5 || silences.count() < 3) {
            return Optional.empty();
        }
        String bursts = "It finishes its inputs in bursts, after " + Claim.millis(silences.usualMicros()) + " of none";
        boolean stopsFetching = 2 * window.silences(window.quietOnTheWire()).length() >= silences.length();
        double cores = window.cores();
        long[] micros = window.waiting.claim(silences.withCatchUp());
        if (window.subject.mayWork() && cores > 0.7 * share) {
            return Optional.of(new Claim(
                    CauseKind.PROCESSING,
                    window.consumer,
                    Text.format("%s, and uses %.2f cores meanwhile.", bursts, cores),
                    micros));
        } else if (stopsFetching) {
            return Optional.of(new Claim(
                    CauseKind.FETCH_PAUSE, window.consumer, bursts + ", in which it sends no fetch.", micros));
        }
        return Optional.of(
                window.consumer.prefetches()
                        ? new Claim(
                                CauseKind.FETCH_PAUSE,
                                window.consumer,
                                bursts
                                        + ". Its client fetches ahead, so a timer or a batch of fixed size in the job would look the same.",
                                micros)
                        : new Claim(
                                CauseKind.FRAMEWORK_TIMER,
                                window.consumer,
                                bursts + ", in which it goes on fetching.",
                                micros));
    }
}
