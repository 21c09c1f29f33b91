"""The `ordinate` console entry."""

import io
import os
import sys


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ordinate.settings")
    # Study files are UTF-8, with the same line ends, whatever a system would do to a stream.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")

    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)
