# The service on a CPU, with PostgreSQL. For a GPU, add compose.gpu.yaml.
services:
  api:
    image: vartalaap-cpu
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: cpu
    environment:
      VARTALAAP_DATABASE_URL: postgresql://vartalaap@database/vartalaap
      # Apart from the URL, in which some characters would need escaping.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?Choose a password for the database and put it in docker/.env}
      VARTALAAP_MAX_STREAMS: ${VARTALAAP_MAX_STREAMS:-}
    ports:
      - ${VARTALAAP_PUBLISH:-127.0.0.1:8000}:8000
    volumes:
      - data:/data
      - cache:/cache
    depends_on:
      database:
        condition: service_healthy
    # Tensors pass between Triton's models in shared memory, of which Docker gives 64 MB.
    shm_size: 2gb
    # VARTALAAP_DRAIN_SECONDS, and 15 to close.
    stop_grace_period: 35s
    restart: unless-stopped
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  database:
    image: postgres:17-bookworm
    user: postgres
    environment:
      POSTGRES_USER: vartalaap
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which is closed while a new database is being set up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=vartalaap]
      interval: 5s
      start_period: 1m
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  database:
    name: vartalaap-database
  data:
    name: vartalaap-data
  cache:
    name: vartalaap-cache
