"""A program written against any release's Python API must keep working.

Each release lists its public names in python-api.txt. A parameter that ends in "=" has a default.
"""

import inspect

import pytest
from django.utils.module_loading import import_string

from tests.releases import CURRENT, RELEASES
from tests.releases.python_api import public_names


def promised(release):
    return (release / "python-api.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_every_call_still_fits(release):
    for line in promised(release):
        name, is_callable, listed = line.removesuffix(")").partition("(")
        target = import_string(name)
        if is_callable:
            signature, given = inspect.signature(target), listed.replace(",", "").split()
            placed = [each.rstrip("=") for each in " ".join(given).partition("*")[0].split()]
            assert list(signature.bind_partial(*placed).arguments) == placed, line
            signature.bind(**{each.rstrip("="): None for each in given if each != "*"})
            signature.bind(**{each: None for each in given if each[-1] not in "*="})


def test_nothing_becomes_public_unlisted():
    assert set(public_names()) - {line.partition("(")[0] for line in promised(CURRENT)} == set()
