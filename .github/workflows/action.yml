# Tries the action by hand, on the Go example against itself.
name: Action
on: workflow_dispatch
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17}
      - uses: actions/setup-go@v5
        with: {go-version-file: examples/go/go.mod}
      - run: examples/build go
      - uses: ./
        with:
          base: examples/go/target/enrich
          head: examples/go/target/enrich
          options: --payload-file examples/orders.json
