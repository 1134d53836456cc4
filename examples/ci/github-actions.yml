# Copy to .github/workflows/playhead.yml, then set in the repository:
#   the variable PLAYHEAD_SOURCE   git+https://example.com/playhead.git@COMMIT, or the path of a wheel
#   the secret OPENAI_API_KEY      or your provider's key, here and in the live job
name: playhead

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# A cancelled run would lose takes that it has paid for.
concurrency:
  group: playhead-${{ github.ref }}
  cancel-in-progress: false

env:
  PLAYHEAD_SOURCE: ${{ vars.PLAYHEAD_SOURCE }}

jobs:
  offline:
    runs-on: ubuntu-latest
    outputs:
      status: ${{ steps.gate.outputs.status }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 2  # In a pull request, HEAD^ is the branch that it merges into.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Playhead, and your app if a suite runs it
        run: pip install "$PLAYHEAD_SOURCE"
      - name: Replay the golden sets
        id: gate
        # Exit code 3, "could not decide", fails this job like any other. It also starts the live one.
        run: |
          status=0
          playhead gate --mode replay --html report.html --junit junit.xml || status=$?
          echo "status=$status" >> "$GITHUB_OUTPUT"
          exit "$status"
      # After the gate, so that a baseline which waits for new takes does not keep them from being recorded.
      - run: playhead check
        if: ${{ !cancelled() }}
      - name: Show what changed in the recordings
        if: ${{ !cancelled() }}
        # A repository's first commit has nothing to compare with. Exit code 1 only says that the takes differ.
        run: |
          git rev-parse --quiet --verify HEAD^ || exit 0
          playhead cassette diff --git HEAD^ --markdown >> "${GITHUB_STEP_SUMMARY:-/dev/stdout}" || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: offline-report
          path: |
            report.html
            junit.xml

  live:
    needs: offline
    # A fork's pull request gets no secret, so it stays red until someone records its takes.
    if: >-
      !cancelled() && needs.offline.outputs.status == '3' &&
      github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Playhead, and your app if a suite runs it
        run: pip install "$PLAYHEAD_SOURCE"
      - run: playhead gate --plan
      - name: Ask the model what changed
        run: playhead gate --mode auto --max-calls 200 --html report.html --junit junit.xml
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - name: Collect the new takes
        if: ${{ !cancelled() }}
        run: |
          git add cassettes
          git diff --cached --binary > takes.patch
          playhead cassette diff --git HEAD --markdown >> "${GITHUB_STEP_SUMMARY:-/dev/stdout}" || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: new-takes
          path: |
            takes.patch
            report.html
            junit.xml
