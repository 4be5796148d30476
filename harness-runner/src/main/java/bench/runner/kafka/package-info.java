/** Clusters, and the topics that a run may touch. */
@NullMarked
package bench.runner.kafka;

import org.jspecify.annotations.NullMarked;
