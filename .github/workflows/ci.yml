name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    # Above the limits in .ci/run, so that a hang ends there, with Maven's output.
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: actions/setup-go@v5
        with:
          go-version-file: examples/go/go.mod
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run
