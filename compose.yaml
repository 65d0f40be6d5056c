# The production shape. Put POSTGRES_PASSWORD (letters and digits) and JESTER_SITE_URL in .env.
x-jester: &jester
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://jester:${POSTGRES_PASSWORD:?set it in .env}@postgres/jester
    REDIS_URL: redis://redis:6379/0
    JESTER_SITE_URL: ${JESTER_SITE_URL:-}
    JESTER_METRICS_TOKEN: ${JESTER_METRICS_TOKEN:-}
    JESTER_EMAIL_URL: ${JESTER_EMAIL_URL:-}
    JESTER_EMAIL_FROM: ${JESTER_EMAIL_FROM:-}
    JESTER_PROXIES: ${JESTER_PROXIES:-}
    JESTER_SECRET_KEY: ${JESTER_SECRET_KEY:-}
    JESTER_RATE_LIMITS: ${JESTER_RATE_LIMITS:-}
    JESTER_LOG_LEVEL: ${JESTER_LOG_LEVEL:-}
    JESTER_ALGORITHMS: ${JESTER_ALGORITHMS:-}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *jester
    command: serve --only web --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"] # for the HTTPS proxy on this host
  worker:
    <<: *jester
    command: serve --only worker
  beat:
    <<: *jester
    command: serve --only beat
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: jester
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username jester
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save ""

volumes:
  database:
