/** The search for the highest rate that meets an objective, and the judging of its steps. */
@NullMarked
package bench.core.capacity;

import org.jspecify.annotations.NullMarked;
