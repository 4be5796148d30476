# A running count where one key has nearly a quarter of the messages, beside one where all are alike.
framework: all
workload: count
key-distribution: [uniform, "zipf:1.2"]
rate: 10k
warmup: 20s
forks: 2
