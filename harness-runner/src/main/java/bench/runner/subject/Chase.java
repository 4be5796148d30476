package bench.runner.subject;

import bench.core.ledger.Ledger;
import bench.core.result.Finding;
import bench.core.spec.RunSpec;
import bench.runner.process.FailureSource;
import bench.runner.process.Stall;
import bench.runner.process.Supervisor;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Tells, when asked often after the last send, whether a subject that is seen by its answers has reached the end.
 * Silence may mean a filter, a loss, a batch that waits to be filled, or a hang. Answers to later inputs tell which.
 * A filter must always give them, or a partition that it had stopped reading would pass for filtered.
 */
public final class Chase implements BooleanSupplier {
    /** A job that has been silent this long is done with what it has, or is waiting for more. */
    static final Duration QUIET = Duration.ofMillis(500);

    /** The ledger of the messages, wherever that is kept. */
    public interface Inputs {
        /**
         * How far they have come.
         *
         * @param reads rises for as long as the subject gets on
         * @param acked whether every send has been answered by the broker
         * @param caughtUp whether each message has been answered or given up too
         */
        record State(long reads, boolean acked, boolean caughtUp) {
            public static State of(Ledger ledger) {
                return new State(
                        ledger.reads(),
                        ledger.outstanding().answeredSends() == ledger.sends(),
                        ledger.outstanding().caughtUp());
            }
        }

        State state();

        /** Hears that a trial behind the last message has been answered in every partition. */
        void reachedEnd();
    }

    private final Inputs inputs;
    private final Trials trials;
    private final FailureSource subject;
    private final int partitions;
    private final Consumer<Boolean> silence;
    private final Stall quiet;
    private final Stall hung;
    private final boolean filters;
    private long signsBefore = -1;
    private boolean asked;
    private boolean atTheEnd;

    /** Takes what hears, each time while trials are being sent, whether nothing has come since the time before. */
    public Chase(
            Supervisor supervisor,
            RunSpec spec,
            int partitions,
            Inputs inputs,
            Trials trials,
            FailureSource subject,
            Consumer<Boolean> silence) {
        this.inputs = inputs;
        this.trials = trials;
        this.subject = subject;
        this.partitions = partitions;
        this.silence = silence;
        this.quiet = new Stall(supervisor, QUIET);
        this.hung = new Stall(supervisor, spec.timing().stallLimit());
        this.filters = spec.workload().tracking().filters();
    }

    @Override
    public boolean getAsBoolean() {
        Inputs.State state = inputs.state();
        if (atTheEnd) {
            return state.caughtUp();
        }
        int answered = asked ? trials.answered().partitions() : 0;
        long signs = state.reads() + answered;
        if ((state.caughtUp() && !filters) || answered == partitions) {
            atTheEnd = true;
            trials.stop();
            inputs.reachedEnd();
            return inputs.state().caughtUp();
        } else if (!asked && quiet.stalled(state.reads(), state.acked())) {
            asked = true;
            trials.send();
        } else if (hung.stalled(signs, asked) && asked) {
            throw subject.failure(
                    Finding.Kind.HUNG,
                    "hung",
                    "in " + (partitions - answered) + " of " + partitions + " partitions it answered nothing "
                            + hung.forHowLong() + ", although it was sent further inputs");
        } else if (asked) {
            silence.accept(signs == signsBefore);
            signsBefore = signs;
        }
        return false;
    }
}
