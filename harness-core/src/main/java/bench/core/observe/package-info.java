/** Matches the inputs of someone else's job with its outputs. */
@NullMarked
package bench.core.observe;

import org.jspecify.annotations.NullMarked;
