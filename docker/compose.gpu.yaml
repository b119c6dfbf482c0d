# Moves the networks to a GPU: docker compose -f compose.yaml -f compose.gpu.yaml up
services:
  api:
    image: vartalaap-frontend
    build:
      target: frontend
    environment:
      VARTALAAP_ENGINE_URL: engine:8001
    depends_on:
      engine:
        condition: service_healthy

  # Triton asks for no key, so none of its ports is published.
  engine:
    image: vartalaap-engine
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: engine
    environment:
      VARTALAAP_MAX_STREAMS: ${VARTALAAP_MAX_STREAMS:-}
    volumes:
      - cache:/cache
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
    shm_size: 2gb
    # VARTALAAP_DRAIN_SECONDS, and 15 to close.
    stop_grace_period: 35s
    restart: unless-stopped
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
