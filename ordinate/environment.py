"""Turns the environment variables that an operator sets into values for the settings."""

import os
import secrets
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
from platformdirs import user_data_path


def data_dir() -> Path:
    chosen = os.environ.get("ORDINATE_DATA_DIR")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("ordinate", False)


def secret_key() -> str:
    """The operator's key, or one made on first use and kept in the data folder."""
    if chosen := os.environ.get("ORDINATE_SECRET_KEY"):
        return chosen
    path = data_dir() / "secret-key"
    if not path.exists() or not path.stat().st_size:
        path.touch(mode=0o600)
        # Processes that start together may each add a line. They all go by the first.
        with path.open("a", encoding="ascii") as file:
            file.write(f"{secrets.token_urlsafe(50)}\n")
    return path.read_text(encoding="ascii").strip().partition("\n")[0]


def public_url() -> SplitResult:
    """With the origin spelt as browsers send it, or every form would be refused."""
    given = os.environ.get("ORDINATE_PUBLIC_URL", "").strip()
    if not given:
        return urlsplit("")
    try:
        url = urlsplit(given.rstrip("/"))
        host = (url.hostname or "").encode("idna").decode("ascii")
        usual_port = {"http": 80, "https": 443}[url.scheme]
        port = "" if url.port in (None, usual_port) else f":{url.port}"
        if host and not (url.query or url.fragment or url.username):
            return url._replace(netloc=f"[{host}]{port}" if ":" in host else f"{host}{port}")
    except (KeyError, ValueError):
        pass
    raise SystemExit(
        f"ORDINATE_PUBLIC_URL is {given!r}. Give a scheme, a host and any path prefix, "
        "such as https://lab.example.org/ordinate."
    )


def trusted_proxies() -> list[IPv4Network | IPv6Network]:
    given = os.environ.get("ORDINATE_PROXIES", "")
    try:
        return [ip_network(each, strict=False) for each in given.replace(",", " ").split()]
    except ValueError:
        raise SystemExit(
            f"ORDINATE_PROXIES is {given!r}. Give the proxies' IP addresses or networks, "
            "such as 127.0.0.1,10.0.0.0/24."
        ) from None


def pooled() -> bool:
    """Whether each transaction may reach PostgreSQL over another of a pooler's connections."""
    given = os.environ.get("ORDINATE_POOLER", "")
    if given.strip().lower() not in ("", "transaction"):
        raise SystemExit(
            f"ORDINATE_POOLER is {given!r}. Set it to transaction behind a pooler in transaction "
            "mode, such as PgBouncer. Otherwise, and in session mode, unset it."
        )
    return bool(given.strip())


def database() -> dict[str, Any]:
    config: dict[str, Any] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(data_dir() / "ordinate.sqlite3"),
    }
    if url := os.environ.get("DATABASE_URL"):
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError:
            config = {"ENGINE": ""}
    if config["ENGINE"].endswith("sqlite3"):
        config["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # FULL makes a commit outlive a power cut, so an acknowledged answer is on disk.
            # On macOS that takes fullfsync as well.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
        }
    elif config["ENGINE"].endswith("postgresql"):
        # A host that has gone silent would otherwise hold a request for many minutes.
        patience = {"connect_timeout": 10, "keepalives_idle": 20, "tcp_user_timeout": 30_000}
        config["OPTIONS"] = patience | config.get("OPTIONS", {})
        if pooled():
            config["ENGINE"] = "ordinate.pooler"
    else:
        # The address is not repeated, because it may hold a password.
        raise SystemExit(
            "DATABASE_URL cannot be read. Write postgres://USER:PASSWORD@HOST:PORT/NAME, with "
            "special characters percent-encoded, or unset it to use SQLite."
        )
    return config | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
