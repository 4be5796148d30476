/** The life cycle: a study runs forks on a cluster, and a fork runs steps. */
@NullMarked
package bench.runner;

import org.jspecify.annotations.NullMarked;
