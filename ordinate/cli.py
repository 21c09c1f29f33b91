"""The `ordinate` console entry."""

import io
import os
import sys


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ordinate.settings")
    # Study files are UTF-8, whatever code page a redirected stream would get.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")

    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)
