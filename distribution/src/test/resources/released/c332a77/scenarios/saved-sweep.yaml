format-version: 1
command: run
partitions: '3'
points:
- name: sync-3
  forks: '6'
  framework: all
  messages: 20k
  rate: sync
- name: async-3
  framework: client,kstreams,flink,spark-continuous
  rate: async
- name: async-6
  framework: client,kstreams,flink,spark-continuous
  partitions: '6'
  rate: async
