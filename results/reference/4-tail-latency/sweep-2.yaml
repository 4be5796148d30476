format-version: 1
command: run
forks: '3'
key-size: '4'
message-size: '512'
partitions: '9'
producer-property.acks: all
producer-property.compression.type: lz4
producer-property.linger.ms: '5'
producers: '3'
rate: '1000'
replicas: '3'
security: sasl-ssl
points:
- name: base
- name: acks-1
  producer-property.acks: '1'
- name: min-isr-2
  topic-property.min.insync.replicas: '2'
- name: linger-0
  producer-property.linger.ms: '0'
- name: batch-128k
  producer-property.batch.size: '131072'
- name: many-producers
  producers: '30'
