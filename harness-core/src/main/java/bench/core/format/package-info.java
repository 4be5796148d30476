/** The files of a result: JSON, text, histogram log and raw CSV. */
@NullMarked
package bench.core.format;

import org.jspecify.annotations.NullMarked;
