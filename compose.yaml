# Settings go in .env, which needs at least POSTGRES_PASSWORD. See docs/deploying.md.
name: rushcart

x-shop: &shop
  build: .
  init: true
  env_file: .env
  environment:
    DATABASE_URL: postgres://rushcart:${POSTGRES_PASSWORD:?Set it in .env}@postgres/rushcart
    REDIS_URL: redis://redis
  volumes:
    - shop:/data # Uploads and the generated SECRET_KEY, which all processes must share.

x-running-shop: &running-shop
  <<: *shop
  restart: unless-stopped
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_started

services:
  migrate:
    <<: *shop
    command: [migrate]
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *running-shop
    command: [web, --host, 0.0.0.0, --workers, "2"]
    ports:
      - 127.0.0.1:8000:8000 # A proxy in front of it adds HTTPS.
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/healthz")
      interval: 10s
      timeout: 15s

  worker:
    <<: *running-shop
    command: [worker]

  beat:
    <<: *running-shop
    command: [beat]

  postgres:
    image: postgres:17
    restart: unless-stopped
    # Each web process and each worker may hold 20 connections.
    command: [postgres, -c, max_connections=200, -c, shared_buffers=256MB, -c, jit=off]
    shm_size: 256mb
    environment:
      POSTGRES_USER: rushcart
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that runs during the first start has only a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, rushcart]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # All that must last is in PostgreSQL.

volumes:
  postgres:
  shop:
