/** One engine on fresh topics: apply a load, and get a measurement. */
@NullMarked
package bench.runner.fork;

import org.jspecify.annotations.NullMarked;
