/** The plain Kafka consumer. */
@NullMarked
package bench.client;

import org.jspecify.annotations.NullMarked;
