"""`report`: writes a stored study's agreement report."""

from argparse import ArgumentParser
from typing import Any

from evaluation.experiments.files import EXPERIMENT_FORMATS
from evaluation.reports import FORMATS
from evaluation.results.downloads import report_recipe
from evaluation.results.experiments import experiments_of, result_of
from evaluation.results.snapshots import Choice
from evaluation.stats.substitution import EPSILON
from ordinate.management.base import DatabaseCommand
from studies.corpus import InputError
from studies.models import Study
from studies.slugs import find_study


class Command(DatabaseCommand):
    help = "Write a study's agreement report: the same file that its Export page gives."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG", help="the study's short name")
        parser.add_argument("--format", required=True, type=str.lower, choices=list(FORMATS))
        parser.add_argument(
            "--output", required=True, metavar="PATH", help="the file to write, or - for stdout"
        )
        parser.add_argument(
            "--experiment", type=int, metavar="ID", help="write this stored experiment instead"
        )
        parser.add_argument("--round", default="", metavar="ID", help="only this judging round")
        parser.add_argument(
            "--with-excluded", action="store_true", help="count excluded people's answers too"
        )
        parser.add_argument(
            "--epsilon",
            type=float,
            default=EPSILON,
            metavar="E",
            help="the lead that people may have over a model that passes (default %(default)s)",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        choice = Choice(round=options["round"], with_excluded=options["with_excluded"])
        study = find_study(options["slug"])
        if options["experiment"] is None:
            recipe = report_recipe(study, options["format"], choice, epsilon=options["epsilon"])
            self.write_chunks(recipe.chunks(study), options["output"])
        elif choice != Choice():
            raise InputError("An experiment stays as it ran. Drop --round and --with-excluded.")
        else:
            content = _experiment_file(study, options["experiment"], options["format"])
            self.write_file(content, options["output"])


def _experiment_file(study: Study, pk: int, format_name: str) -> bytes:
    if format_name not in EXPERIMENT_FORMATS:
        raise InputError(f"An experiment is written as one of: {', '.join(EXPERIMENT_FORMATS)}.")
    runs = {run.pk: run for run in experiments_of(study)}
    if pk not in runs:
        mend = f"Use one of: {', '.join(map(str, runs))}." if runs else "The study has none."
        raise InputError(f"There is no experiment {pk}. {mend}")
    return EXPERIMENT_FORMATS[format_name].render(result_of(runs[pk]))
