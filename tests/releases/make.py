"""Records what this release stores and offers: `python -m tests.releases.make`.

Run it just before a release. Once a version is released, its files must never change.
"""

import gzip
import json
import os
import sqlite3
import tempfile
from contextlib import closing
from io import StringIO
from pathlib import Path

import django
from django.core.management import call_command
from django.db import connection

from tests.releases import CURRENT, RELEASES, busy_database, number, surface_file
from tests.releases.python_api import python_api
from tests.releases.surface import surface


def record(folder):
    """Writes the files of the release that `folder` is named for."""
    from ordinate.database import prepare_database
    from tests.releases import sample

    prepare_database()
    access = sample.fill()
    dump = _dump()
    rows = sample.count_rows()
    if empty := [table for table, count in rows.items() if not count]:
        raise SystemExit(f"Give these tables a row in tests/releases/sample.py: {', '.join(empty)}")

    _write(folder / "database.sql", dump)
    call_command("backup", folder / "backup.zip", stdout=StringIO())
    for slug, name in sample.STUDY_FILES.items():
        call_command("export_study", slug, "--identities", output=folder / name)
    _write(folder / "expected.json", _lines([json.dumps(access | {"rows": rows}, indent=1)]))
    _write(folder / "python-api.txt", _lines(python_api()))
    _write(surface_file(folder), _lines(sorted(surface())))
    sample.make_busy()
    _write(busy_database(folder), gzip.compress(_dump(), mtime=0))


def _lines(lines):
    return "".join(f"{line}\n" for line in lines).encode()


def _write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _dump():
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as database:
        return _lines(database.iterdump())


def main():
    if number(CURRENT) < number(RELEASES[-1]):
        raise SystemExit(f"{CURRENT.name} has been released. Set studies/corpus/version.py first.")
    with tempfile.TemporaryDirectory() as data_dir:
        for name in [name for name in os.environ if name.startswith(("ORDINATE_", "DATABASE_URL"))]:
            del os.environ[name]
        os.environ["ORDINATE_DATA_DIR"] = data_dir
        os.environ["DJANGO_SETTINGS_MODULE"] = "ordinate.settings"
        django.setup()
        # Elsewhere first, so that a failure leaves no mixture of two recordings.
        recorded = Path(data_dir) / "releases"
        try:
            record(recorded / CURRENT.name)
        finally:
            connection.close()
        for file in sorted(recorded.glob("*/*")):
            _write(CURRENT.parent / file.relative_to(recorded), file.read_bytes())
            print(f"{file.stat().st_size:9,} bytes  {file.relative_to(recorded)}")


if __name__ == "__main__":
    main()
