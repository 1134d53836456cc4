# docs/reference/operations.md explains each profile.
name: playhead

x-image: &image
  build: .
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-data: &data
  - state:/data/.playhead
  - cassettes:/data/cassettes
  - ./examples/team/playhead.toml:/data/playhead.toml:ro

# Passed on from the shell or from .env, when they are set.
x-keys: &keys
  OPENAI_API_KEY:
  ANTHROPIC_API_KEY:
  GEMINI_API_KEY:

x-server: &server
  <<: *image
  command: [serve]
  volumes: *data
  restart: unless-stopped
  stop_grace_period: 35s  # open replies get 30 seconds

x-replica: &replica
  <<: *server
  profiles: [team]
  environment:
    <<: *keys
    PLAYHEAD_MODE: live  # replicas cannot share a place in a cassette
    PLAYHEAD_AUDIT_DATABASE: postgresql://playhead@postgres:5432/playhead
    PGPASSWORD: ${POSTGRES_PASSWORD:-}
  depends_on:
    tokens: { condition: service_completed_successfully }
    postgres: { condition: service_healthy }

services:
  # Makes a token for each role at the first start, and does nothing after that.
  tokens:
    <<: *image
    command: [token, init, .playhead/first-tokens]
    volumes: *data
    network_mode: none
    healthcheck: { disable: true }

  proxy:
    <<: *server
    environment: *keys
    ports: ["127.0.0.1:8484:8484"]
    depends_on:
      tokens: { condition: service_completed_successfully }

  gate:
    <<: *image
    profiles: [gate]
    command: [gate, --mode, replay]
    environment:
      PLAYHEAD_CONFIG: examples/triage/playhead.toml
      PLAYHEAD_AUDIT_DATABASE: /tmp/audit.db
    volumes: [".:/project:ro"]
    working_dir: /project
    network_mode: none
    healthcheck: { disable: true }

  ollama:
    profiles: [ollama]
    image: ollama/ollama
    volumes: ["models:/root/.ollama"]
    restart: unless-stopped

  replica-1:
    <<: *replica
    ports: ["127.0.0.1:8485:8484"]

  replica-2:
    <<: *replica
    ports: ["127.0.0.1:8486:8484"]

  postgres:
    profiles: [team]
    image: postgres:17
    environment:
      POSTGRES_USER: playhead
      # The image refuses an empty one. `:?` here would stop the other profiles too.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, playhead]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  state:
  cassettes:
  models:
  database:
