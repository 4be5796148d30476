/** Child processes, their link, and waits with deadlines. */
@NullMarked
package bench.runner.process;

import org.jspecify.annotations.NullMarked;
