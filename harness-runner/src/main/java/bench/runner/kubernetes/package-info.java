/** Running workers as Jobs. */
@NullMarked
package bench.runner.kubernetes;

import org.jspecify.annotations.NullMarked;
