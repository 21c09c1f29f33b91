"""Puts the real server through faults under load, and counts the answers."""

import argparse
import os
import sys
import tempfile
import traceback
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from harness.faults.cluster import find_programs, open_cluster
from harness.faults.site import FULL, QUICK, Size
from harness.faults.trials import TRIALS, Inapplicable

DATABASES = ["sqlite", "postgresql"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--trial", choices=TRIALS, action="append", help="default: all")
    parser.add_argument("--database", choices=DATABASES, action="append", help="default: both")
    parser.add_argument("--quick", action="store_true", help="the size that the tests use")
    parser.add_argument("--kills", type=int, metavar="N", help="for server-kill, on each database")
    options = parser.parse_args()
    size = QUICK if options.quick else FULL
    size = replace(size, server_kills=options.kills or size.server_kills)
    databases = options.database or DATABASES
    if "postgresql" in databases and not find_programs():
        parser.error("PostgreSQL's initdb was not found. Install it, or give --database sqlite.")
    passed = []
    for database in databases:
        with ExitStack() as stack:
            # Never a database that was there before.
            own = database == "postgresql" and stack.enter_context(open_cluster())
            os.environ["DATABASE_URL"] = own.url if own else ""
            for name in options.trial or TRIALS:
                passed.append(run(name, database, size))
    return 0 if all(passed) else 1


def run(name: str, database: str, size: Size) -> bool:
    print(f"{name} on {database}: ", end="", flush=True)
    with tempfile.TemporaryDirectory(prefix="ordinate-faults-") as folder:
        try:
            counts = TRIALS[name](Path(folder), size)
        except Inapplicable as reason:
            print(f"left out, since {reason}")
        except Exception:
            print("FAILED", flush=True)
            traceback.print_exc()
            return False
        else:
            print(", ".join(f"{label} {count}" for label, count in counts.items()))
    return True


if __name__ == "__main__":
    sys.exit(main())
