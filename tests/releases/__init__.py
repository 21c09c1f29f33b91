"""What each release stored, in a folder named for its version. Every later one must open it."""

from pathlib import Path

from studies.corpus.version import VERSION


def number(release):
    return tuple(map(int, release.name.split(".")))


RELEASES = sorted(
    (file.parent for file in Path(__file__).parent.glob("*/expected.json")), key=number
)
CURRENT = Path(__file__).parent / VERSION


def surface_file(release):
    return release.parent / "surfaces" / f"{release.name}.txt"


def busy_database(release):
    """A gzipped dump with kept results, and a run of every kind waiting."""
    return release.parent / "busy" / f"{release.name}.sql.gz"
