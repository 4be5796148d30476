/** A comparison as text, Markdown, CSV and JSON. */
@NullMarked
package bench.cli.compare;

import org.jspecify.annotations.NullMarked;
