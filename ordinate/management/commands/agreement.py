from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ordinate.management.base import FileCommand
from ordinate.management.table_flags import (
    add_table_flags,
    flag,
    path_word,
    question_text,
    table_hints,
)
from studies.corpus import InputError
from studies.corpus.errors import at
from studies.corpus.intake.findings import SourceFile, Unclear

EPSILON = 0.1


class Command(FileCommand):
    help = "Measure how far the people in a study file or a table agree. Needs no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, help="a study file, a table or another tool's export"
        )
        add_table_flags(parser)
        parser.add_argument(
            "--model",
            action="append",
            default=[],
            metavar="JUDGE",
            help="a judge that is a model, to be compared with the people; may be repeated",
        )
        parser.add_argument(
            "--epsilon",
            type=float,
            default=EPSILON,
            metavar="E",
            help="a model's allowance in the alternative annotator test (default 0.1)",
        )
        parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
        parser.add_argument("--seed", type=int, default=0, help="seed of the intervals (default 0)")

    def handle(self, *args: Any, **options: Any) -> None:
        from evaluation.reports import build_report
        from evaluation.reports.answer_files import read_answers, with_models

        if options["seed"] < 0:
            raise InputError(f"--seed must be 0 or more, not {options['seed']}.")
        file, hints = (
            SourceFile(str(options["file"]), options["file"].read_bytes()),
            table_hints(options),
        )
        try:
            reading = read_answers(file, hints)
        except Unclear as error:
            raise InputError(question_text(error, _words(options), hints)) from None
        with at(f"{options['file']}, --model"):
            study = with_models(reading.study, options["model"])
        report = build_report(study, seed=options["seed"], epsilon=options["epsilon"])
        if options["json"]:
            self.stderr.write(reading.line, style_func=str)
        else:
            self.print_line(reading.line)
        for decision in reading.decisions:
            self.stderr.write(decision, style_func=str)
        for warning in reading.warnings:
            self.warn(warning)
        if options["json"]:
            from evaluation.reports.formats.json import JSON

            for chunk in JSON.stream(report):
                self.stdout.write(chunk.decode(), ending="")
        else:
            from evaluation.reports.formats.terminal import report_blocks

            self.print_blocks(report_blocks(report), report.signature, options)


def _words(options: dict[str, Any]) -> list[str]:
    words = ["agreement", path_word(options["file"]), *["--json"] * options["json"]]
    words += [word for judge in options["model"] for word in flag("model", judge)]
    for name, default in (("epsilon", EPSILON), ("seed", 0)):
        words += flag(name, options[name]) if options[name] != default else []
    return words
