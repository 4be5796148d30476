/** The result of a fork, as it is saved. Times are milliseconds with decimals; what is unknown is null, and absent from the JSON. */
@NullMarked
package bench.core.result;

import org.jspecify.annotations.NullMarked;
