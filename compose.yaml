# Ordinate with PostgreSQL. docs/deployment.md says what goes in .env.
name: ordinate

services:
  ordinate:
    build: .
    init: true
    restart: unless-stopped
    # Requests get 10 seconds to finish, and then the worker does.
    stop_grace_period: 30s
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      DATABASE_URL: postgres://ordinate@postgres/ordinate
      # Apart from the address, where it would need percent-encoding.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      ORDINATE_PUBLIC_URL: ${ORDINATE_PUBLIC_URL:-http://127.0.0.1:8000}
      # A proxy on the host arrives from the gateway of one of Docker's networks.
      ORDINATE_PROXIES: 172.16.0.0/12,192.168.0.0/16
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: ordinate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    healthcheck:
      # Over TCP, which is closed while the image first sets the database up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=ordinate]
      interval: 5s
      start_period: 60s
    volumes:
      # Right for 18 and later. Earlier images keep their data in /var/lib/postgresql/data.
      - postgres:/var/lib/postgresql

volumes:
  data:
  postgres:
