format-version: 1
command: throughput
forks: '2'
framework: client,pekko
message-size: '100'
partitions: '1'
points:
- name: no-commit
  messages: 3M
  offset-commit: none
  parse: none
- name: at-least-once
  messages: 3M
  offset-commit: batch
  parse: none
- name: at-most-once
  messages: 10k
  offset-commit: each
  parse: none
- name: produce-100
  in-flight: '100'
  messages: 300k
  side: produce
- name: produce-100k
  in-flight: 100k
  messages: 1M
  side: produce
