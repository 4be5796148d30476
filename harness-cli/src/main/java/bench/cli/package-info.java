/** The commands, and what they print. */
@NullMarked
package bench.cli;

import org.jspecify.annotations.NullMarked;
