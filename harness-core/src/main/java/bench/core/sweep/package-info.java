/** Studies of many points: scenario files, varied options, and the scenario of a saved result. */
@NullMarked
package bench.core.sweep;

import org.jspecify.annotations.NullMarked;
