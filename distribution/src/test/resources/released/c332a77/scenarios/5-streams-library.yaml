# SoftwareMill's cost of a streams library, with Pekko in the place of Akka. The figure is messages a second.
# As published, records are only counted, and the library has 100 sends in flight. There the plain producer
# had no limit; here both have the same, at 100 and at 100,000. The warm-ups are long, for the JIT on two cores.
command: throughput
framework: [client, pekko]
partitions: 1
message-size: 100
forks: 4
points:
  - {name: no-commit, parse: none, offset-commit: none, messages: 8M, warmup-messages: 24M}
  - {name: at-least-once, parse: none, offset-commit: batch, messages: 8M, warmup-messages: 24M}
  - {name: at-most-once, parse: none, offset-commit: each, messages: 15k, warmup-messages: 45k}
  - {name: produce-100, side: produce, in-flight: 100, messages: 400k, warmup-messages: 1500k}
  - {name: produce-100k, side: produce, in-flight: 100k, messages: 1500k, warmup-messages: 4M}
