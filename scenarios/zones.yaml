# What three zones cost, and what reading from a follower costs and saves. Each zone has one broker, and a replica of each partition.
framework: client,kstreams,flink,pekko,spark-realtime
broker-count: 3
replicas: 3
rate: 500
warmup: 20s
duration: 8s
points:
  - {name: one-zone}
  - {name: leader, zones: 3}
  - {name: closest, zones: 3, fetch-from: closest}
