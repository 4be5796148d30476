/** What the other packages of the core share. */
@NullMarked
package bench.core;

import org.jspecify.annotations.NullMarked;
