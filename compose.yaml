# blogagent on PostgreSQL. Put POSTGRES_PASSWORD (letters and digits) in .env, then: docker compose up --build
services:
  blog:
    build: .
    init: true
    restart: unless-stopped
    env_file: .env
    environment:
      BLOGAGENT_DATABASE_URL: postgresql://blog:${POSTGRES_PASSWORD:?Set it in .env}@database/blog
      # Docker's own networks, from which a TLS proxy on the host appears to connect.
      BLOGAGENT_TRUSTED_PROXIES: 172.16.0.0/12,192.168.0.0/16
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - models:/data
    stop_grace_period: 40s # longer than `serve --grace`, so that answers are stored
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: blog
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, blog]
      interval: 5s
      retries: 12

volumes:
  database:
  models:
