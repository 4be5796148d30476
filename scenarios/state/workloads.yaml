# The three jobs with state, on every engine that runs them.
framework: all
workload: [count, window, join]
rate: 1000
warmup: 20s
forks: 2
