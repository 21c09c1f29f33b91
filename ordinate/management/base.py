"""What all of Ordinate's commands share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError, connection

from studies.corpus import InputError
from studies.corpus.version import VERSION

PIPE_WIDTH = 200


class FileCommand(BaseCommand):
    """A command that needs no database. Bad input ends in a message, never in a traceback."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(str(error)) from None
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise CommandError(f"{place}{error.strerror or error}") from None

    def print_blocks(self, blocks: Iterable[Any], signature: str, options: dict[str, Any]) -> None:
        """Print rich's tables and texts on stdout, with the signature beneath."""
        from rich.console import Console

        terminal = self.stdout.isatty()
        console = Console(
            width=None if terminal else PIPE_WIDTH,
            force_terminal=terminal and not options["no_color"],
            legacy_windows=False,
        )
        with console.capture() as captured:
            for block in blocks:
                console.print(block)
        self.print_line(f"{captured.get()}\nSignature: {signature}")

    def print_line(self, text: str) -> None:
        # A letter that the output's encoding lacks is escaped, so that it cannot end the command.
        encoding = getattr(self.stdout, "encoding", None) or "utf-8"
        self.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))

    def write_file(self, content: bytes, path: str) -> None:
        self.write_chunks([content], path)

    def write_chunks(self, chunks: Iterable[bytes], path: str) -> None:
        """A path of "-" is stdout."""
        rest = iter(chunks)
        # Bad input shows before the first chunk, and must leave a file of that name as it is.
        chunks = chain([next(rest, b"")], rest)
        if path != "-":
            with Path(path).open("wb") as file:
                file.writelines(chunks)
        elif buffer := getattr(self.stdout, "buffer", None):
            # Past the text layer, which would change the encoding and the line ends.
            buffer.writelines(chunks)
            buffer.flush()
        else:
            for chunk in chunks:
                self.stdout.write(chunk.decode(), ending="")

    def get_version(self) -> str:
        return VERSION

    def warn(self, message: str) -> None:
        self.stderr.write(f"Warning: {message}", style_func=self.style.WARNING)

    @contextmanager
    def progress(self) -> Iterator[Callable[[str, int, int], None]]:
        """Yield `report(step, done, total)`, which draws a bar where stderr is a terminal."""
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("", total=None)
            yield lambda step, done, total: bar.update(
                task, description=step, completed=done, total=total
            )


class DatabaseCommand(FileCommand):
    """A command that uses the database, which is made or migrated first."""

    # False for a command that must find the database as it is.
    migrates = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        from ordinate.database import connect, prepare_database

        try:
            connect()
            if self.migrates and (copy := prepare_database()):
                message = f"Upgraded the database. A copy from before is in {copy}"
                self.stderr.write(message, style_func=str)
        except InputError as error:
            raise CommandError(str(error)) from None
        except DatabaseError as error:
            raise _unusable(error) from None
        try:
            return super().execute(*args, **options)
        except DatabaseError as error:
            raise _unusable(error) from None


def _unusable(error: DatabaseError) -> CommandError:
    from studies.runs.outages import outage_behind

    outage = outage_behind(error)
    cause = outage.detail if outage else str(error).strip().partition("\n")[0]
    mend = (
        "Check the file, its folder and the free space on its disk."
        if connection.vendor == "sqlite"
        else "Check DATABASE_URL, that PostgreSQL is running, and that the user owns the database."
    )
    name = connection.settings_dict["NAME"]
    return CommandError(f"The database {name} cannot be used ({cause}). {mend}")
