# Confluent's tail latency at scale, one change at a time. End to end is sent-read; producer latency is sent-ack.
replicas: 3     # full scale: on 9 brokers
partitions: 9   # 108
rate: 1000      # 90 MB/s, about 175,000/s
producers: 3    # 90
security: sasl-ssl
message-size: 512
key-size: 4
producer-property: {acks: all, linger.ms: 5, compression.type: lz4}
points:
  - {name: base}
  - {name: acks-1, producer-property.acks: 1}
  - {name: min-isr-2, topic-property.min.insync.replicas: 2}
  - {name: linger-0, producer-property.linger.ms: 0}
  - {name: batch-128k, producer-property.batch.size: 131072}
  - {name: many-producers, producers: 30}   # 900
