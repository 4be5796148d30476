package bench.api;

import java.util.Map;

/**
 * One framework's job. An implementation has a public constructor without arguments and is named in the
 * {@code META-INF/bench/engines.properties} of its jar. It gets a JVM of its own and is started once. One that offers
 * {@code groups} has an instance for each group in that JVM.
 */
public interface Engine {
    /**
     * Starts reading on the framework's own threads and returns. Later failures go to {@link Job#fail}.
     *
     * @throws RefusedSetting if the job has a setting that this engine would not honour
     */
    void start(Job job) throws Exception;

    /** Stops the job. Called from another thread, also when {@link #start} failed or has not returned. */
    void close() throws Exception;

    /** The framework's settings that decide a stateful job's latency, with the values in force. Asked after the start, for the result. */
    default Map<String, String> decisiveSettings() {
        return Map.of();
    }
}
