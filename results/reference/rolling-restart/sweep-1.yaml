format-version: 1
command: run
duration: 100s
fault:
- remove-engine@4s
- add-engine@16s
- rolling-restart@38s
forks: '1'
instances: '2'
partitions: '6'
rate: '100'
replicas: '3'
warmup: 5s
points:
- name: classic
  subscription: classic
- name: cooperative
  consumer-property.partition.assignment.strategy: org.apache.kafka.clients.consumer.CooperativeStickyAssignor
  subscription: classic
- name: kip-848
  subscription: consumer
- name: kip-1071
  framework: kstreams
  subscription: streams
