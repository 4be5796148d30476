/** The Kafka that a run uses, and the topics and groups that it makes there. */
@NullMarked
package bench.runner.cluster;

import org.jspecify.annotations.NullMarked;
