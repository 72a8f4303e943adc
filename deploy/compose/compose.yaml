# curvegp-server with Prometheus:
#
#   docker compose -f deploy/compose/compose.yaml up
#
# It serves the folder named by MODELS, or the image's demo model.
name: curvegp

services:
  server:
    build: ../..
    image: curvegp
    environment:
      CURVEGP_LISTEN: 0.0.0.0:50051
      CURVEGP_HTTP_LISTEN: 0.0.0.0:8080
      # Safe only because the ports below are published on loopback. Before you widen them, put
      # CURVEGP_TLS_CERT, CURVEGP_TLS_KEY and CURVEGP_TOKEN_FILE in its place.
      CURVEGP_ALLOW_INSECURE: "true"
    ports:
      - 127.0.0.1:50051:50051
      - 127.0.0.1:8080:8080
    volumes:
      - ${MODELS:-no-models}:/models:ro
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./alerts.yaml:/etc/prometheus/alerts.yaml:ro
    restart: unless-stopped

volumes:
  no-models:
