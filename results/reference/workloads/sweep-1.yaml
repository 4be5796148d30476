format-version: 1
command: run
forks: '1'
framework: all
rate: '1000'
warmup: 15s
vary:
  workload:
  - count
  - window
  - join
