# A server for a team. docs/deployment.md has the steps; the settings go in .env.
name: cuelag

x-cuelag: &cuelag
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  env_file: [{path: .env, required: false}]
  environment:
    CUELAG_DATABASE_URL: postgresql://cuelag:${POSTGRES_PASSWORD:?Put a password in .env}@postgres/cuelag
    CUELAG_BROKER_URL: redis://redis:6379/0
  volumes: [files:/data, kernels:/cache]
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  migrate:
    <<: *cuelag
    command: [cuelag, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *cuelag
    command: [cuelag, serve, --host, 0.0.0.0, --port, "8000"]
    # cuelag speaks plain HTTP, so by default only a TLS proxy on this host can reach it.
    ports: ["${WEB_ADDRESS:-127.0.0.1}:${WEB_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 15s
      timeout: 15s
      start_period: 30s

  worker:
    <<: *cuelag
    command: [cuelag, worker]
    stop_grace_period: 15s
    healthcheck:
      test: [CMD, cuelag, check]
      interval: 60s
      timeout: 30s
      start_period: 30s

  # Messages are only hints, so Redis keeps nothing on disk.
  redis:
    image: redis:7.2
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  postgres:
    image: postgres:17
    command: [postgres, -c, max_connections=300]
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: cuelag
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a password in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens only on a socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, cuelag]
      interval: 5s
      start_period: 60s

volumes:
  database:
  files:
  kernels:
