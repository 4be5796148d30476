/** Kafka Streams. */
@NullMarked
package bench.kstreams;

import org.jspecify.annotations.NullMarked;
