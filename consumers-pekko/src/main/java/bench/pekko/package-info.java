/** Pekko Streams. */
@NullMarked
package bench.pekko;

import org.jspecify.annotations.NullMarked;
