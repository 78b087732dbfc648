name: perfconform
description: Judge a perf.data decoder in both byte orders, or merge the results of several jobs.

inputs:
  command:
    description: run to judge a decoder, or report to merge JSON results.
    default: run
  args:
    description: >-
      The command's arguments, such as "--only 'branch/*' -- ./my-parser". Quotes group words
      as in a shell, and nothing is expanded. For report, a directory stands for the JSON files in it.
    required: true
  targets:
    description: The targets to build perfconform's own decoders and perf plug-in for.
    default: host
  directory:
    description: Where to leave results.json, results.xml and results.html.
    default: perfconform-results

outputs:
  program:
    description: The perfconform command, for later steps.
    value: ${{ steps.build.outputs.program }}

runs:
  using: composite
  steps:
    - id: build
      shell: bash
      env:
        TARGETS: ${{ inputs.targets }}
      run: '"$GITHUB_ACTION_PATH/scripts/github-action" build'
    - shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        ARGS: ${{ inputs.args }}
        DIRECTORY: ${{ inputs.directory }}
        PERFCONFORM: ${{ steps.build.outputs.program }}
      run: '"$GITHUB_ACTION_PATH/scripts/github-action" judge'
