/** Settings, each declared once, and the checked set of them that describes a run. */
@NullMarked
package bench.core.scenario;

import org.jspecify.annotations.NullMarked;
