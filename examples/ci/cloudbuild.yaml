# Copy to the root of your repository, and give the trigger these substitutions:
#   _PLAYHEAD_SOURCE   git+https://example.com/playhead.git@COMMIT, or the path of a wheel
#   _BUCKET            a Cloud Storage bucket for the reports and the new takes
# The key is the secret `openai-api-key` in Secret Manager. The build's service account needs to read it,
# and to create objects in the bucket.
steps:
  - id: install
    name: python:3.13
    env: ["PLAYHEAD_SOURCE=${_PLAYHEAD_SOURCE}"]
    script: |
      #!/usr/bin/env bash
      set -eu
      python -m venv .playhead-venv
      .playhead-venv/bin/pip install "$PLAYHEAD_SOURCE"   # and your app, if a suite runs it

  # A failing step ends a build at once. These two note the gate's exit code, and `verdict` acts on it.
  - id: offline
    name: python:3.13
    script: |
      #!/usr/bin/env bash
      set -eu
      export PATH="$PWD/.playhead-venv/bin:$PATH"
      mkdir -p playhead-out
      status=0
      playhead gate --mode replay --html playhead-out/offline.html || status=$?
      echo "$status" > playhead-out/status

  - id: live
    name: python:3.13
    secretEnv: [OPENAI_API_KEY]
    script: |
      #!/usr/bin/env bash
      set -eu
      export PATH="$PWD/.playhead-venv/bin:$PATH"
      [[ "$(cat playhead-out/status)" == 3 ]] || exit 0
      playhead gate --plan
      # A build's source need not be a git checkout, so the takes are compared with a copy.
      committed="$(mktemp -d)"
      [[ ! -d cassettes ]] || cp -R cassettes/. "$committed"
      playhead gate --mode auto --max-calls 200 --html playhead-out/live.html || echo "The live gate exited with $?."
      find cassettes -type f -newer playhead-out/status -print0 | tar --null --files-from - -czf playhead-out/takes.tar.gz
      # It exits 1 when they differ, and 2 when there were no takes before. Neither should lose the new ones.
      playhead cassette diff "$committed" cassettes --markdown > playhead-out/takes.md || true

  - id: hand-back
    name: gcr.io/google.com/cloudsdktool/cloud-sdk:slim
    entrypoint: gcloud
    args: [storage, cp, --recursive, playhead-out, "gs://${_BUCKET}/${BUILD_ID}/"]

  # The offline stage decides, so a build is green only once its takes are committed.
  - id: verdict
    name: python:3.13
    script: |
      #!/usr/bin/env bash
      set -eu
      export PATH="$PWD/.playhead-venv/bin:$PATH"
      status="$(cat playhead-out/status)"
      [[ "$status" != 3 ]] || echo "Takes are missing. Unpack takes.tar.gz in the repository, and commit them."
      [[ "$status" == 0 ]] || exit "$status"
      playhead check

availableSecrets:
  secretManager:
    - versionName: projects/${PROJECT_ID}/secrets/openai-api-key/versions/latest
      env: OPENAI_API_KEY

options:
  logging: CLOUD_LOGGING_ONLY
