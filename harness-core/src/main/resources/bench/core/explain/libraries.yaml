# How bench explain recognises a client, and what that calls each setting. The first row that fits counts.
#
#   signature    a regular expression for SOFTWARE/VERSION_OF_ITS_APIVERSIONS_REQUEST/CLIENT_ID
#   uses         the library that a framework is built on, whose entries it inherits unless it empties them
#   frameworks   the names that it has in bench
#   prefetches   it fetches whether or not the job polls
#   stampsLate   it puts the time on a record only as it sends the batch
#   batches      it takes its inputs by batches or epochs
#   leastLinger  in milliseconds, where zero would mean its default
#   settings     by the code of a cause, its own spelling of the remedy; {} stands for the value
#   advice       by the code of a cause, what to say in place of the usual remedy
#   vary         by the code of a cause, the option of bench that applies the remedy to a bundled framework

- name: unknown
  settings: &kafka
    producer-linger: linger.ms={}
    fetch-min-bytes: fetch.min.bytes={}
    long-poll: fetch.max.wait.ms={}
    commit-per-record: enable.auto.commit=true
    commit-interval: auto.commit.interval.ms={}
    rebalance: group.instance.id=NAME

- name: kafka-clients
  signature: apache-kafka-java/.*
  settings:
    <<: *kafka
    commit-per-record: enable.auto.commit=true, or in Spring Boot spring.kafka.listener.ack-mode=time
  vary:
    producer-linger: engine-property.producer.linger.ms={}
    fetch-min-bytes: consumer-property.fetch.min.bytes={}
    long-poll: consumer-property.fetch.max.wait.ms={}

- name: Kafka Streams
  uses: kafka-clients
  signature: .*-StreamThread-\d+.*
  frameworks: [kstreams]
  settings:
    producer-linger: producer.linger.ms={}
    fetch-min-bytes: consumer.fetch.min.bytes={}
    long-poll: consumer.fetch.max.wait.ms={}
    commit-per-record: commit.interval.ms=30000
    transaction-interval: commit.interval.ms={}
    framework-timer: statestore.cache.max.bytes=0
    backlog: num.stream.threads
  vary:
    commit-per-record: engine-property.commit.interval.ms=30000
    transaction-interval: engine-property.commit.interval.ms={}
    framework-timer: engine-property.statestore.cache.max.bytes=0

- name: Spring for Apache Kafka
  uses: kafka-clients
  frameworks: [spring]
  settings:
    producer-linger: spring.kafka.producer.properties.linger.ms={}
    fetch-min-bytes: spring.kafka.consumer.fetch-min-size={}
    long-poll: spring.kafka.consumer.fetch-max-wait={}ms
    fetch-pause: spring.kafka.listener.idle-between-polls=0
    commit-per-record: spring.kafka.listener.ack-mode=time
    backlog: spring.kafka.listener.concurrency
  vary:
    producer-linger: ''
    fetch-pause: engine-property.idleBetweenPolls=0
    commit-per-record: engine-property.ackMode=TIME

- name: Pekko Connectors Kafka
  uses: kafka-clients
  frameworks: [pekko]
  settings:
    producer-linger: pekko.kafka.producer.kafka-clients.linger.ms={}
    transaction-interval: pekko.kafka.producer.eos-commit-interval={}ms
  vary:
    transaction-interval: engine-property.pekko.kafka.producer.eos-commit-interval={}ms

- name: Flink
  uses: kafka-clients
  signature: .*-enumerator-admin-client
  frameworks: [flink]
  settings:
    producer-linger: linger.ms={} among the properties of the KafkaSink
    commit-per-record: ''
    transaction-interval: execution.checkpointing.interval={}ms
    framework-timer: execution.buffer-timeout.interval=1ms
    backlog: parallelism.default
  vary:
    transaction-interval: engine-property.execution.checkpointing.interval={}ms
    framework-timer: engine-property.execution.buffer-timeout.interval=1ms

- name: Spark real-time mode
  uses: kafka-clients
  frameworks: [spark-realtime]
  settings: &spark
    producer-linger: kafka.linger.ms={}
    fetch-min-bytes: kafka.fetch.min.bytes={}
    long-poll: kafka.fetch.max.wait.ms={}

- name: Spark
  uses: kafka-clients
  signature: .*/consumer-spark-(kafka-source|executor)-.*
  frameworks: [spark-dstream, spark-microbatch, spark-continuous]
  batches: true
  settings:
    <<: *spark
    framework-timer: Trigger.RealTime
  advice:
    framework-timer: Use a trigger that passes each record on at once
  vary:
    framework-timer: framework=spark-realtime

- name: librdkafka
  signature: (confluent-kafka-\w+|[^/]*rdkafka[^/]*)/.*|/-?\d+/rdkafka
  prefetches: true
  settings:
    producer-linger: linger.ms={}
    fetch-min-bytes: fetch.min.bytes={}
    long-poll: fetch.wait.max.ms={}
    fetch-pause: fetch.queue.backoff.ms=10, if the job itself does not sleep
    nagle: socket.nagle.disable=true
    commit-per-record: enable.auto.commit=true
    rebalance: group.instance.id=NAME

- name: kafka-python
  signature: kafka-python/.*|/-?\d+/kafka-python.*
  settings: &python
    producer-linger: linger_ms={}
    fetch-min-bytes: fetch_min_bytes={}
    long-poll: fetch_max_wait_ms={}
    commit-per-record: enable_auto_commit=True
    rebalance: group_instance_id=NAME

- name: aiokafka
  signature: aiokafka/.*|/-?\d+/aiokafka.*
  settings:
    <<: *python
    flush-per-record: send in place of send_and_wait

- name: franz-go
  signature: kgo/.*|/-?\d+/kgo
  settings:
    producer-linger: kgo.ProducerLinger({}*time.Millisecond)
    flush-per-record: Produce in place of ProduceSync
    fetch-min-bytes: kgo.FetchMinBytes({})
    long-poll: kgo.FetchMaxWait({}*time.Millisecond)
    commit-per-record: kgo.AutoCommitMarks(), with MarkCommitRecords
    rebalance: kgo.InstanceID(NAME)

- name: kafka-go
  signature: .*\(github\.com/segmentio/kafka-go\)|/0/
  prefetches: true
  stampsLate: true
  leastLinger: 1
  settings:
    producer-linger: 'BatchTimeout: {} * time.Millisecond'
    flush-per-record: 'Async: true'
    fetch-min-bytes: 'MinBytes: {}'
    long-poll: 'MaxWait: {} * time.Millisecond'
    commit-per-record: 'CommitInterval: time.Second'

- name: Sarama
  signature: sarama/.*|/-?\d+/sarama
  prefetches: true
  settings:
    producer-linger: Producer.Flush.Frequency = {} * time.Millisecond
    flush-per-record: AsyncProducer in place of SyncProducer
    fetch-min-bytes: Consumer.Fetch.Min = {}
    long-poll: Consumer.MaxWaitTime = {} * time.Millisecond
    commit-per-record: Consumer.Offsets.AutoCommit.Enable = true
    rebalance: Consumer.Group.InstanceId = NAME

# Its users choose their own client ids. Java clients before 2.4 asked in the same version.
- name: KafkaJS
  signature: /-?\d+/kafkajs|/2/(?!consumer-|producer-).*
  settings:
    flush-per-record: eachBatch with one send, in place of eachMessage
    fetch-min-bytes: 'minBytes: {}'
    long-poll: 'maxWaitTimeInMs: {}'
    commit-per-record: 'autoCommit: false, with commitOffsets on a timer'
    backlog: partitionsConsumedConcurrently
