"""`import_study`: loads study files as one study."""

from argparse import ArgumentParser
from typing import Any

from ordinate.accounts import find_researcher, first_researcher
from ordinate.management.base import DatabaseCommand
from ordinate.transfer import check_slug, import_study
from studies.corpus import Study, read_study
from studies.corpus.merging import merge_studies


class Command(DatabaseCommand):
    help = "Load one or more study files as a new study, all or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="the study files")
        parser.add_argument("--slug", required=True, help="the study's short name, used in URLs")
        parser.add_argument("--dry-run", action="store_true", help="check, but store nothing")
        parser.add_argument(
            "--owner", metavar="NAME", help="the researcher who owns it (default: the first)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        slug = options["slug"]
        check_slug(slug)
        owner = None if options["owner"] is None else find_researcher(options["owner"])
        data = merge_studies([(f, read_study(f, warn=self.warn)) for f in options["files"]])
        if options["dry_run"]:
            self.stdout.write(f"Would import {slug}: {_contents(data)}. Nothing was stored.")
            return
        import_study(data=data, slug=slug, owner=owner or first_researcher())
        self.stdout.write(f"Imported {slug}: {_contents(data)}.")


def _contents(data: Study) -> str:
    counts = {
        "topic": len(data.topics),
        "document": sum(len(topic.documents) for topic in data.topics),
        "extract": sum(len(topic.extracts) for topic in data.topics),
        "human ordering": sum(len(topic.orderings) for topic in data.topics),
        "system ordering": sum(len(topic.system_orderings) for topic in data.topics),
        "grade": sum(len(topic.grades) for topic in data.topics),
    }
    return ", ".join(f"{n} {noun}{'' if n == 1 else 's'}" for noun, n in counts.items())
