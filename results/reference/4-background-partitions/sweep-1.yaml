format-version: 1
command: run
background-rate: '500'
forks: '2'
key-size: '4'
message-size: '512'
partitions: '9'
producer-property.acks: all
producer-property.compression.type: lz4
producer-property.linger.ms: '5'
rate: '500'
replicas: '3'
vary:
  background-partitions:
  - '12'
  - '108'
  - '432'
