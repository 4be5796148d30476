# What bench needs in order to measure service.py, which knows nothing of bench.
topic: orders
payload-file: orders.json
payload-schema: order.avsc
key-field: orderId
preload: {customers: customers.json}
topic-key: {customers: customerId}
output-topic: orders.priced
output-key: orderId
dead-letter-topic: orders.failed
job-env:
  KAFKA_BROKERS: $BENCH_BOOTSTRAP_SERVERS
  SCHEMA_REGISTRY_URL: $BENCH_SCHEMA_REGISTRY_URL
rate: 300
