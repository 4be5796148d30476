package bench.api.internal;

import bench.api.Feed;

/** Unique, timestamped JSON, in equal shares for the partitions. */
final class GeneratedFeed implements Feed {
    private final Payloads payloads;
    private final Counting counting;
    private final long messages;
    private final Counting.Counter acks;
    private final int inFlight;
    private long seq;

    GeneratedFeed(Payloads payloads, Counting counting, Uplink uplink, int inFlight) {
        this.payloads = payloads;
        this.counting = counting;
        this.messages = counting.messages();
        this.acks = uplink.counter(counting);
        this.inFlight = inFlight;
    }

    @Override
    public boolean hasNext() {
        return seq < messages;
    }

    /** The arrays are copies, because a framework may buffer items before it sends them. */
    @Override
    public Item next() {
        byte[] value = payloads.value(seq).clone();
        byte[] key = payloads.key();
        payloads.stamp(value, WallClock.micros());
        return new Item(Payloads.partitionOf(seq++, counting.partitions()), key == null ? null : key.clone(), value);
    }

    @Override
    public int inFlight() {
        return inFlight;
    }

    @Override
    public void acked(int partition) {
        acks.count(partition, -1);
    }
}
