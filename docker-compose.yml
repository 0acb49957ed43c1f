# The server, a worker, Redis and PostgreSQL, for one person on Linux. cuelag has no accounts, so
# everything shares the host's network and listens on loopback only.
x-cuelag: &cuelag
  build: .
  network_mode: host
  restart: unless-stopped
  environment:
    CUELAG_DATABASE_URL: postgresql://cuelag:${POSTGRES_PASSWORD:?Choose a password}@127.0.0.1:54329/cuelag
    CUELAG_BROKER_URL: redis://127.0.0.1:63799/0
  depends_on: [postgres, redis]

services:
  web:
    <<: *cuelag
  worker:
    <<: *cuelag
    command: cuelag worker
  redis:
    image: redis:7.2
    network_mode: host
    command: redis-server --bind 127.0.0.1 --port 63799
  postgres:
    image: postgres:17
    network_mode: host
    command: postgres -h 127.0.0.1 -p 54329
    environment:
      POSTGRES_USER: cuelag
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password}
      POSTGRES_INITDB_ARGS: --auth-host=scram-sha-256
    volumes: [database:/var/lib/postgresql/data]

volumes:
  database:
