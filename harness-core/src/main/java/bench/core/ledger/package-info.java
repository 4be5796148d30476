/** All the arithmetic: events go in, and histograms, blocks and counts come out. Single-threaded, and with no clock of its own. */
@NullMarked
package bench.core.ledger;

import org.jspecify.annotations.NullMarked;
