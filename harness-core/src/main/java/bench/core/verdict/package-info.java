/** A measurement in, findings and a result out. Also decides when a warm-up has settled. */
@NullMarked
package bench.core.verdict;

import org.jspecify.annotations.NullMarked;
