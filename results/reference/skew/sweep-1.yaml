format-version: 1
command: run
duration: 6s
forks: '1'
framework: all
rate: 10k
warmup: 15s
workload: count
vary:
  key-distribution:
  - uniform
  - zipf:1.2
