/** What each command does with forks, and the order of the forks in a study. */
@NullMarked
package bench.runner.experiment;

import org.jspecify.annotations.NullMarked;
