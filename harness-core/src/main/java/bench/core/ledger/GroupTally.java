package bench.core.ledger;

/** What one group made of a step's messages. */
final class GroupTally {
    long read;
    long unread;
    long missing;
    long duplicate;
    long reordered;
}
