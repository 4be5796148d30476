package bench.core.workload;

import java.time.Duration;

/** A workload with outputs, as load workers follow it. They hear of no read, so a framework too is seen by its answers alone. */
public record SeenByOutputs(bench.api.Workload kind, Tracking tracking) implements Workload {
    /** An output that another worker has read takes a few tenths of a second to be told of. */
    private static final Duration FORWARDING = Duration.ofSeconds(1);

    /** Takes how long a framework may hold an output back. */
    public static SeenByOutputs of(Workload workload, Duration stallLimit) {
        Tracking own = workload.tracking();
        Duration patience = own.probed() ? stallLimit : own.patience();
        return new SeenByOutputs(workload.kind(), new Tracking(false, own.filters(), patience.plus(FORWARDING)));
    }

    @Override
    public boolean showsReads() {
        return false;
    }
}
