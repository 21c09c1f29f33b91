from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ordinate.management.base import FileCommand
from studies.corpus import InputError
from studies.corpus.intake.findings import SourceFile

if TYPE_CHECKING:
    from evaluation.reports import Report

# Off a terminal there is no screen to fit, so rows need not be folded.
PIPE_WIDTH = 200


class Command(FileCommand):
    help = "Measure how far the people in a study file or a table agree. Needs no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, help="a study file, a table or another tool's export"
        )
        parser.add_argument(
            "--columns", choices=["raters", "items"], help="what a wide table's columns stand for"
        )
        parser.add_argument(
            "--values", choices=["ranks", "scores"], help="what a wide table's cells hold"
        )
        parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
        parser.add_argument("--seed", type=int, default=0, help="seed of the intervals (default 0)")

    def handle(self, *args: Any, **options: Any) -> None:
        from evaluation.reports import FORMATS, build_report
        from evaluation.reports.answer_files import read_answers

        if options["seed"] < 0:
            raise InputError(f"--seed must be 0 or more, not {options['seed']}.")
        study = read_answers(
            SourceFile(str(options["file"]), options["file"].read_bytes()),
            columns=options["columns"] or "",
            values=options["values"] or "",
            tell=lambda decision: self.stderr.write(decision, style_func=str),
            warn=self.warn,
        )
        report = build_report(study, seed=options["seed"])
        if options["json"]:
            self.stdout.write(FORMATS["json"].render(report).decode())
        else:
            self.print_tables(report, colour=not options["no_color"])

    def print_tables(self, report: "Report", *, colour: bool) -> None:
        from rich.console import Console

        from evaluation.reports.terminal import report_blocks

        terminal = self.stdout.isatty()
        console = Console(
            width=None if terminal else PIPE_WIDTH,
            force_terminal=terminal and colour,
            legacy_windows=False,
        )
        with console.capture() as captured:
            for block in report_blocks(report):
                console.print(block)
        text = f"{captured.get()}\nSignature: {report.signature}"
        # A name that the output's encoding lacks is escaped, so that it cannot end the command.
        encoding = getattr(self.stdout, "encoding", None) or "utf-8"
        self.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))
