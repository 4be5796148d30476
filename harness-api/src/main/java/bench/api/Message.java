package bench.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JSON value of a record. Small messages leave out the person, and a user's own document takes the place
 * of person and text.
 *
 * @param run tells this run's records from others on the topic
 * @param seq counts from 0; negative for the markers that test whether a job is ready. Where several groups read, the
 *     probe returns the message under a number that also tells the group
 * @param sent microseconds since the epoch
 * @param birthDate as {@code 1984-02-29}
 */
public record Message(
        String run,
        long seq,
        long sent,
        @Nullable String firstName,
        @Nullable String lastName,
        @Nullable String birthDate,
        @Nullable String text,
        @Nullable Map<String, Object> document) {}
