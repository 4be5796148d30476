/** The embedded Kafka's main, and its commit hook. */
@NullMarked
package bench.broker;

import org.jspecify.annotations.NullMarked;
