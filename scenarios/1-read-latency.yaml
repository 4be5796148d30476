# Ippon's read latency by framework: JSON from one producer thread, timed from the broker's timestamp.
# The published figure is the mean of append-read. Full scale: the best of three runs of 100,000 messages,
# which at 80,000/s last little more than a second; the async points here measure for 10 s.
partitions: 3
points:
  - name: sync-3
    framework: all
    rate: sync
    messages: 100k
    forks: 6
  - name: async-3
    framework: [client, kstreams, flink, spark-continuous]
    rate: async
  - name: async-6
    framework: [client, kstreams, flink, spark-continuous]
    rate: async
    partitions: 6
