"""What each release stored, in a folder named for its version. Every later one must open it."""

from pathlib import Path

from studies.corpus.version import VERSION

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/expected.json"))
CURRENT = Path(__file__).parent / VERSION
