/** Schedules, JSON payloads and sending. */
@NullMarked
package bench.producers;

import org.jspecify.annotations.NullMarked;
