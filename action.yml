name: bench versus
description: Fails a build if a Kafka job has become slower than its base, by loading the two in turns.
inputs:
  base:
    description: The command that starts the job as it was.
    required: true
  head:
    description: The command that starts the job as it is now.
    required: true
  fail-if-worse:
    description: The limit, such as p50>10% or p99>2ms.
    default: p50>10%
  fail-if-undecided:
    description: Whether the build fails if the limit is shown neither to hold nor to be broken. Either true or false.
    default: "true"
  options:
    description: More options of bench versus. Quotes work as in a shell, and nothing is expanded.
    default: ""
  out:
    description: The folder for the results, their report and the jobs' logs.
    default: bench-results
  working-directory:
    description: Where the commands run, and where bench.yaml is looked for.
    default: .
  comment:
    description: The name of the one comment that is kept up to date on a pull request, or false for none. Give each service its own.
    default: bench
  token:
    description: A token that may write to pull requests. The jobs never see it.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    # The inputs travel as variables, so that nothing in them is taken for a part of this script.
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE_ANSWER: ${{ runner.temp }}/bench-answer.md
        GATE_BASE: ${{ inputs.base }}
        GATE_HEAD: ${{ inputs.head }}
        GATE_LIMIT: ${{ inputs.fail-if-worse }}
        GATE_FAIL_IF_UNDECIDED: ${{ inputs.fail-if-undecided }}
        GATE_OPTIONS: ${{ inputs.options }}
        GATE_OUT: ${{ inputs.out }}
    - if: ${{ !cancelled() && inputs.comment != 'false' && github.event.pull_request.number }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/comment"'
      env:
        GATE_ANSWER: ${{ runner.temp }}/bench-answer.md
        GATE_COMMENT: ${{ inputs.comment }}
        GATE_PULL_REQUEST: ${{ github.event.pull_request.number }}
        GATE_COMMIT: ${{ github.event.pull_request.head.sha }}
        GATE_TOKEN: ${{ inputs.token }}
