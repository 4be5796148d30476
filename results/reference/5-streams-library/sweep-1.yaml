format-version: 1
command: throughput
forks: '2'
framework: client,pekko
message-size: '100'
partitions: '1'
points:
- name: no-commit
  messages: 8M
  offset-commit: none
  parse: none
  warmup-messages: 24M
- name: at-least-once
  messages: 8M
  offset-commit: batch
  parse: none
  warmup-messages: 24M
- name: at-most-once
  messages: 15k
  offset-commit: each
  parse: none
  warmup-messages: 45k
- name: produce-100
  in-flight: '100'
  messages: 400k
  side: produce
  warmup-messages: 1500k
- name: produce-100k
  in-flight: 100k
  messages: 1500k
  side: produce
  warmup-messages: 4M
