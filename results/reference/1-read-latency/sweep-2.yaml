format-version: 1
command: run
partitions: '3'
points:
- name: async-3
  forks: '2'
  framework: client,kstreams,flink,spark-continuous
  rate: async
- name: async-6
  forks: '2'
  framework: client,kstreams,flink,spark-continuous
  partitions: '6'
  rate: async
