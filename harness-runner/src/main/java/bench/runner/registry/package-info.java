/** The Schema Registry: a client of it, and the small one that bench serves to a job. */
@NullMarked
package bench.runner.registry;

import org.jspecify.annotations.NullMarked;
