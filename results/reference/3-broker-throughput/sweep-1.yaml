format-version: 1
command: throughput
broker-data-dir: /dev/shm
broker-property.log.segment.bytes: '67108864'
forks: '4'
message-size: '8192'
partitions: '1'
price-per-hour: '0.208'
side: produce
points:
- name: sync
  messages: 20k
  rate: sync
  warmup-messages: 60k
- name: async
  messages: 100k
  rate: max
vary:
  broker-java-home:
  - default
  - target/newer-jdk
