"""Finds the system's programs that tests run beside Ordinate."""

import os
import shutil

import pytest


def require_program(name):
    """Its path. Without it the test is skipped, or in CI fails."""
    if path := shutil.which(name, path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin"):
        return path
    refuse = pytest.fail if os.environ.get("ORDINATE_REQUIRE_BROWSER") == "1" else pytest.skip
    return refuse(f"no {name}: install it")
