/** Comparisons, gates and the capacity search. */
@NullMarked
package bench.core.stats;

import org.jspecify.annotations.NullMarked;
