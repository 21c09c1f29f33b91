"""The real PgBouncer on loopback, in transaction mode, before the tests' PostgreSQL."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

from harness.server import PATIENCE_SECONDS, free_port, wait_until

# Far fewer than a server and its worker open.
POOL_SIZE = 3
CONFIGURATION = """
[databases]
* = host={database.hostname} port={database_port}

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
default_pool_size = {size}
; Each transaction gets the next connection, and nothing that an earlier one left there.
server_round_robin = 1
server_reset_query_always = 1
"""


@contextmanager
def open_pgbouncer(program, database_url):
    """Yields a function that turns a database's address into its address through the pooler."""
    database, port = urlsplit(database_url), free_port()
    # Not TMPDIR, which the pooler's user may be unable to enter.
    with tempfile.TemporaryDirectory(prefix="ordinate-pgbouncer-", dir="/tmp") as name:
        folder = Path(name)
        configuration = CONFIGURATION.format(
            database=database, database_port=database.port or 5432, port=port, size=POOL_SIZE
        )
        # From 1.21 on it can keep prepared statements, and from 1.24 on it does unless told.
        version = subprocess.check_output([program, "--version"], encoding="utf-8").split()[1]
        if tuple(map(int, version.split(".")[:2])) >= (1, 21):
            configuration += "max_prepared_statements = 0\n"
        (folder / "pgbouncer.ini").write_text(configuration, encoding="utf-8")
        account = f'"{unquote(database.username)}" "{unquote(database.password)}"\n'
        (folder / "users.txt").write_text(account, encoding="utf-8")
        # PgBouncer refuses to run as root.
        user = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}
        if user:
            subprocess.run(["chown", "-R", "nobody", folder], check=True)
        log = folder / "log"
        with log.open("wb") as stderr:
            process = subprocess.Popen(
                [program, "pgbouncer.ini"], cwd=folder, stderr=stderr, **user
            )
        try:
            wait_until(lambda: b"process up" in log.read_bytes() or process.poll() is not None)
            assert process.poll() is None, log.read_text(encoding="utf-8")
            place = f"{database.username}:{database.password}@127.0.0.1:{port}"
            yield lambda url: urlsplit(url)._replace(netloc=place).geturl()
        finally:
            process.kill()
            process.wait(PATIENCE_SECONDS)
