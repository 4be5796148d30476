/** Reads saved results: our JSON and text, bare blocks from other harnesses, and the OpenMessaging Benchmark's JSON. */
@NullMarked
package bench.core.input;

import org.jspecify.annotations.NullMarked;
