/** The main of a child process and its end of the link. Not API: it changes with every release. */
@NullMarked
package bench.api.internal;

import org.jspecify.annotations.NullMarked;
