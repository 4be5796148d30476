/** Flink's DataStream API. */
@NullMarked
package bench.flink;

import org.jspecify.annotations.NullMarked;
