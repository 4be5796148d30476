package bench.runner.worker;

import bench.core.result.Finding;
import bench.core.spec.RunSpec;
import bench.runner.scope.ForkScope;
import bench.runner.subject.JobLauncher;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where the workers of one fork run. Closing it ends those that are left, and removes what was made for them. */
public interface Hosts extends AutoCloseable {
    /**
     * The standard streams of a running worker.
     *
     * @param node null on this machine
     * @param pod the resources and sidecars that it has; empty on this machine
     * @param findings what about its pod bears on the figures
     * @param whyGone nothing while it is not known to be gone
     * @param earlyLines the end of its log, for one that has written nothing since it arrived
     */
    record Connection(
            InputStream messages,
            InputStream log,
            OutputStream requests,
            @Nullable String node,
            Map<String, String> pod,
            List<Finding> findings,
            Supplier<Optional<String>> whyGone,
            Supplier<List<String>> earlyLines) {
        /** Of a worker on this machine. */
        public static Connection local(
                InputStream messages, InputStream log, OutputStream requests, Supplier<Optional<String>> whyGone) {
            return new Connection(messages, log, requests, null, Map.of(), List.of(), whyGone, List::of);
        }
    }

    /** Hears of each worker as soon as it runs. */
    interface Arrivals {
        void arrived(Role role, int index, Connection connection);
    }

    /** Returns once all have arrived. */
    void start(Arrivals arrivals);

    /** What starts the user's job beside these workers. */
    default JobLauncher launcher(ForkScope scope, RunSpec spec, JobLauncher.Setup setup) {
        return JobLauncher.local(scope, spec, setup);
    }

    @Override
    void close();
}
