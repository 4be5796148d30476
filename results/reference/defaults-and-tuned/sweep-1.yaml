format-version: 1
command: run
forks: '2'
framework: all
rate: '1000'
workload: pipeline
points:
- name: defaults
- name: tuned
  consumer-property.spark-continuous:fetch.max.wait.ms: '1'
  engine-property.flink:pipeline.object-reuse: 'true'
  engine-property.pekko:pekko.kafka.consumer.poll-interval: 5ms
  engine-property.pekko:pekko.kafka.consumer.poll-timeout: 5ms
  engine-property.producer.linger.ms: '0'
  engine-property.spark-dstream:trigger.interval.ms: '30'
  engine-property.spark-microbatch:spark.sql.streaming.checkpoint.fileChecksum.enabled: 'false'
