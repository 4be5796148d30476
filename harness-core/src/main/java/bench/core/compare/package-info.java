/** Groups forks, and says whether groups differ. One fork is one sample. */
@NullMarked
package bench.core.compare;

import org.jspecify.annotations.NullMarked;
