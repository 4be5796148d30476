format-version: 1
command: run
forks: '1'
framework: all
rate-profile: 1k:6s,20k:2s,1k:12s
warmup: 15s
workload: count
