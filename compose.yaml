# Three replicas on one shared store. Set VERIDIC_TOKEN and PASSWORD first. See docs/deployment.md.
services:
  veridic:
    build: .
    deploy: { replicas: 3 }
    ports: ["127.0.0.1:8001-8003:8000"]
    restart: unless-stopped
    depends_on:
      postgres: { condition: service_healthy }
      bucket: { condition: service_completed_successfully }
    environment:
      VERIDIC_TOKEN: ${VERIDIC_TOKEN:?}
      VERIDIC_STORE: postgresql://veridic@postgres/veridic
      PGPASSWORD: ${PASSWORD:?}
      VERIDIC_BLOBS: s3://veridic/stores
      <<: &s3
        AWS_ENDPOINT_URL: http://seaweedfs:8333
        AWS_ACCESS_KEY_ID: veridic
        AWS_SECRET_ACCESS_KEY: ${PASSWORD:?}

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: veridic
      POSTGRES_PASSWORD: ${PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck: { test: "pg_isready -h 127.0.0.1", interval: 2s, retries: 30 }

  seaweedfs:
    image: chrislusf/seaweedfs:4.18
    command: server -dir=/data -s3
    restart: unless-stopped
    environment: *s3
    volumes: ["seaweedfs:/data"]

  bucket:
    build: .
    entrypoint: [python, -c, "import s3fs; s3fs.S3FileSystem().makedirs('veridic', exist_ok=True)"]
    restart: on-failure
    depends_on: [seaweedfs]
    environment: *s3

volumes:
  postgres:
  seaweedfs:
