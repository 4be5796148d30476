/** Our files, and other tools' files. */
@NullMarked
package bench.core.io;

import org.jspecify.annotations.NullMarked;
