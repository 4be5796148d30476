format-version: 1
command: run
duration: 15s
forks: '2'
partitions: '1'
rate: '500'
subscription: consumer
vary:
  groups:
  - '1'
  - '2'
  - '4'
  - '8'
  - '16'
