/** What an engine sees. This package is the only public Java API of bench. */
@NullMarked
package bench.api;

import org.jspecify.annotations.NullMarked;
