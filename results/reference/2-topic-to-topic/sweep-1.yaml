format-version: 1
command: run
framework: client,kstreams,spark-microbatch,spark-continuous
rate: '1000'
workload: pipeline
