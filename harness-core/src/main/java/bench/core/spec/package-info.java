/** What was asked: settings, a scenario, its workload and objectives, and a sweep's matrix. */
@NullMarked
package bench.core.spec;

import org.jspecify.annotations.NullMarked;
