package bench.api;

import org.jspecify.annotations.Nullable;

/** Takes the {@code read} instant of a message. Thread-safe. */
public interface Probe {
    /** Takes the time and appends it to a buffer. Neither blocks nor allocates. */
    void read(long seq, int partition, long offset, long appendMillis);

    /**
     * All that a job does with a record, in the same order for every framework: parse, {@link #read}, then
     * spend the processing time and the wait.
     *
     * @return the message, or null for a record that is not this run's, or that a throughput run only counts
     * @throws UncheckedIOException if a record of this run cannot be parsed
     */
    @Nullable
    Message receive(Parser parser, byte @Nullable [] value, int partition, long offset, long appendMillis);
}
