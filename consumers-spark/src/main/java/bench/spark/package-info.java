/** Spark DStreams and the three modes of Structured Streaming. */
@NullMarked
package bench.spark;

import org.jspecify.annotations.NullMarked;
