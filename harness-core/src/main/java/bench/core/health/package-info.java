/** Judges a fork: whether its warm-up has settled, what each JVM used, and what makes its result less than valid. */
@NullMarked
package bench.core.health;

import org.jspecify.annotations.NullMarked;
