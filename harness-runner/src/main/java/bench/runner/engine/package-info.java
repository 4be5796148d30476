/** The installed engines: their descriptors, what each refuses, and how its JVM is launched. */
@NullMarked
package bench.runner.engine;

import org.jspecify.annotations.NullMarked;
