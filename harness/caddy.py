"""The real Caddy on loopback, run with the Caddyfile that the manual gives."""

import socket
import ssl
import subprocess
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

from harness.server import PATIENCE_SECONDS, free_port, wait_until
from harness.visitors import Session

CADDYFILE = Path(__file__).resolve().parent.parent / "deploy" / "Caddyfile"
# No public authority certifies such a name, and it is never looked up.
HOST = "lab.localhost"
ORIGIN = f"https://{HOST}"
# Added to the global options, so that Caddy asks nobody and changes nothing outside its folder.
CONFINEMENT = """
    admin off
    local_certs
    skip_install_trust
    ocsp_stapling off
    default_bind 127.0.0.1
    http_port {plain_port}
    https_port {port}
"""


class Caddy:
    """Call `start`, and at the end `close`."""

    def __init__(self, program, folder):
        self.program, self.folder = program, Path(folder)
        self.process = None

    def start(self, server_port):
        self.port, self.plain_port = free_port(), free_port()
        text = CADDYFILE.read_text(encoding="utf-8")
        for shipped, here in {
            "\n{\n": "\n{" + CONFINEMENT.format(port=self.port, plain_port=self.plain_port),
            "lab.example.org": HOST,
            "127.0.0.1:8000": f"127.0.0.1:{server_port}",
        }.items():
            assert text.count(shipped) == 1
            text = text.replace(shipped, here)
        (self.folder / "Caddyfile").write_text(text, encoding="utf-8")
        homes = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(self.folder))
        with (self.folder / "log").open("wb") as log:
            self.process = subprocess.Popen(
                [self.program, "run", "--config", "Caddyfile"],
                cwd=self.folder,
                env=homes,
                stderr=log,
            )
        wait_until(lambda: self.process.poll() is not None or self._has_certificate())
        assert self.process.poll() is None, self.log

    def close(self):
        if self.process:
            self.process.kill()
            self.process.wait(PATIENCE_SECONDS)

    @property
    def log(self):
        return (self.folder / "log").read_text(encoding="utf-8")

    def connect(self, sender="127.0.0.1"):
        """A socket whose certificate was verified against Caddy's own root, and no other."""
        root = self.folder / "caddy" / "pki" / "authorities" / "local" / "root.crt"
        trust = ssl.create_default_context(cafile=root)
        plain = socket.create_connection(("127.0.0.1", self.port), PATIENCE_SECONDS, (sender, 0))
        return trust.wrap_socket(plain, server_hostname=HOST)

    def _has_certificate(self):
        with suppress(OSError), self.connect():
            return True
        return False


class SecureSession(Session):
    """A visitor at ORIGIN, who says so as a browser does."""

    def __init__(self, caddy, sender="127.0.0.1"):
        super().__init__(caddy.port)
        self.connection = _Connection(caddy, sender)
        self.cookies_set = []

    def _exchange(self, method, path, body, headers):
        reply = super()._exchange(method, path, body, {"Origin": ORIGIN} | headers)
        self.cookies_set += reply.headers.get_all("Set-Cookie", [])
        return reply


class _Connection(HTTPConnection):
    def __init__(self, caddy, sender):
        super().__init__(HOST)
        self._caddy, self._sender = caddy, sender

    def connect(self):
        self.sock = self._caddy.connect(self._sender)
