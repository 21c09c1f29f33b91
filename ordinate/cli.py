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

    if sys.argv[1:] in (["--version"], ["version"]):
        from studies.corpus.version import VERSION

        print(VERSION)
    elif sys.argv[1:] in ([], ["--help"], ["-h"], ["help"]):
        print(_overview())
    else:
        from django.core.management import execute_from_command_line

        execute_from_command_line(sys.argv)


def _overview() -> str:
    """Ordinate's own commands. Django would list them among dozens of its own."""
    import django
    from django.core.management import get_commands, load_command_class

    django.setup()
    lines = [
        f"  {name:<14}{load_command_class(app, name).help}"
        for name, app in sorted(get_commands().items())
        if app == "ordinate"
    ]
    hint = "`ordinate COMMAND --help` lists a command's options."
    return "\n".join(["usage: ordinate COMMAND [OPTIONS]", "", *lines, "", hint])
