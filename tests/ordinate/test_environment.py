import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from ordinate import environment


@pytest.mark.parametrize(
    ("given", "understood"),
    [
        ("", ""),
        ("HTTPS://Lab.Example.org:443/Ordinate/", "https://lab.example.org/Ordinate"),
        ("http://lab.example.org:443", "http://lab.example.org:443"),
        ("https://[2001:db8::1]:8443/a/b", "https://[2001:db8::1]:8443/a/b"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_the_public_url_is_spelt_as_browsers_send_it(monkeypatch, given, understood):
    monkeypatch.setenv("ORDINATE_PUBLIC_URL", given)
    assert environment.public_url().geturl() == understood


@pytest.mark.parametrize(
    "given",
    ["lab.example", "ftp://lab", "https://", "https://lab:x", "https://[", "https://lab/?a", "/"],
)
def test_an_unusable_public_url_is_a_message(monkeypatch, given):
    monkeypatch.setenv("ORDINATE_PUBLIC_URL", given)
    with pytest.raises(SystemExit, match="Give a scheme, a host"):
        environment.public_url()


def test_proxies_are_addresses_or_networks(monkeypatch):
    monkeypatch.setenv("ORDINATE_PROXIES", "::1, 10.0.0.5/24")
    assert list(map(str, environment.trusted_proxies())) == ["::1/128", "10.0.0.0/24"]
    monkeypatch.setenv("ORDINATE_PROXIES", "proxy.example")
    with pytest.raises(SystemExit, match="IP addresses or networks"):
        environment.trusted_proxies()


@pytest.mark.parametrize(("given", "pooled"), [("", False), (" Transaction", True)])
def test_a_pooler_is_named_by_its_mode(monkeypatch, given, pooled):
    monkeypatch.setenv("ORDINATE_POOLER", given)
    assert environment.pooled() is pooled


@pytest.mark.parametrize("given", ["statement", "session", "pgbouncer", "1"])
def test_any_other_pooler_is_a_message(monkeypatch, given):
    monkeypatch.setenv("ORDINATE_POOLER", given)
    with pytest.raises(SystemExit, match=f"ORDINATE_POOLER is '{given}'. Set it to transaction"):
        environment.pooled()


def test_all_who_start_together_get_the_same_secret_key(monkeypatch, tmp_path_factory):
    monkeypatch.delenv("ORDINATE_SECRET_KEY", raising=False)
    together = threading.Barrier(4)

    def start(_):
        together.wait()
        return environment.secret_key()

    for _ in range(50):
        monkeypatch.setenv("ORDINATE_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        with ThreadPoolExecutor(4) as threads:
            [key] = set(threads.map(start, range(4)))
        assert len(key) > 50


def test_postgresql_is_not_waited_for_for_ever(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://me@127.0.0.1/ordinate")
    assert environment.database()["OPTIONS"]["connect_timeout"] == 10
    monkeypatch.setenv("DATABASE_URL", "postgres://me@127.0.0.1/ordinate?connect_timeout=3")
    assert environment.database()["OPTIONS"]["connect_timeout"] == 3
