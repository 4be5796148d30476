/** Benchmarks of bench itself, which scripts/overhead runs. */
@NullMarked
package bench.overhead;

import org.jspecify.annotations.NullMarked;
