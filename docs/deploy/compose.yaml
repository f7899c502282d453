# NEARMISS_TOKEN=... POSTGRES_PASSWORD=... docker compose -f docs/deploy/compose.yaml up --build
name: nearmiss

x-nearmiss: &nearmiss
  build:
    context: ../..
    dockerfile: docs/deploy/Dockerfile
  restart: unless-stopped
  # Longer than --drain-seconds.
  stop_grace_period: 40s
  depends_on:
    postgres:
      condition: service_healthy

x-database: &database
  DATABASE_URL: postgres://nearmiss@postgres/nearmiss
  PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: nearmiss
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "nearmiss"]
      interval: 2s
      retries: 30

  server:
    <<: *nearmiss
    command: ["serve", "--host", "0.0.0.0", "--no-worker"]
    environment:
      <<: *database
      NEARMISS_TOKEN: ${NEARMISS_TOKEN:?set NEARMISS_TOKEN}
      NEARMISS_GRADE_TOKEN:
      NEARMISS_KEEP_ROLLOUTS:
    ports:
      - "8700:8700"
    healthcheck:
      test:
        ["CMD", "node", "-e", "fetch('http://127.0.0.1:8700/healthz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *nearmiss
    command: ["worker"]
    environment:
      <<: *database
      OPENAI_BASE_URL:
      OPENAI_API_KEY:
    deploy:
      replicas: 2

volumes:
  postgres:
