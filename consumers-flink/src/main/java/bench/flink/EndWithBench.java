package bench.flink;

import bench.api.ProbeHandle;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;

/** Passes everything on. A session cluster would keep a job running after its client was killed, so this then fails the job. */
final class EndWithBench<T> extends RichFilterFunction<T> {
    private static final long serialVersionUID = 1;

    private final ProbeHandle probes;

    EndWithBench(ProbeHandle probes) {
        this.probes = probes;
    }

    /** Through a timer, since Flink shuts the whole task manager down if a task is interrupted while it closes. */
    static void arrange(ProbeHandle probes, RuntimeContext task) {
        ProcessingTimeService timers = ((StreamingRuntimeContext) task).getProcessingTimeService();
        probes.whenAbandoned(() -> {
            var unused = timers.registerTimer(0, time -> {
                throw new IllegalStateException("bench has gone, so its job ends");
            });
        });
    }

    @Override
    public void open(OpenContext context) {
        arrange(probes, getRuntimeContext());
    }

    @Override
    public boolean filter(T any) {
        return true;
    }
}
