/** The HTML report and the ranking chart. Templates, style and script are in this package's resources. */
@NullMarked
package bench.cli.report;

import org.jspecify.annotations.NullMarked;
