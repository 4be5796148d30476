/**
 * The ledgers of workers, and the coordinator's sum of them.
 *
 * <p>No sample reaches the coordinator. Each sends the tallies of every second, and at the end the ranges of the messages that it
 * had acknowledged or has read, from which loss and duplicates follow exactly. A job may spread its outputs over
 * partitions in any way, which would break those ranges up. So each output is told to the worker that sent its input.
 */
@NullMarked
package bench.core.ledger.distributed;

import org.jspecify.annotations.NullMarked;
