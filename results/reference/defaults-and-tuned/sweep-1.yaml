format-version: 1
command: run
framework: kstreams
rate: '1000'
workload: pipeline
points:
- name: defaults
- name: tuned
  engine-property.producer.linger.ms: '0'
