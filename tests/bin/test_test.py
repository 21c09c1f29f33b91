import os
import sys

import pytest

TESTS = """
import os, pytest

def test_browser():
    assert os.environ["ORDINATE_CHROMIUM"] == os.environ["EXPECTED"]

@pytest.mark.parametrize("case", [1, 2])
def test_skipped(case):
    pytest.skip("no data: fetch it")

@pytest.mark.xfail
def test_known_fault():
    assert False
"""

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs a PATH-only browser search")


@pytest.fixture
def project(installed):
    installed.write("test_sample.py", TESTS)
    installed.env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_PLUGINS": "xdist.plugin"}
    return installed


def test_runs_two_processes_and_sums_up_the_skips(project):
    result = project.run("test", ORDINATE_CHROMIUM=sys.executable, EXPECTED=sys.executable)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "2 workers" in result.stdout
    assert [line for line in result.stdout.splitlines() if line.startswith("Skipped")] == [
        "Skipped 2 tests: no data: fetch it"
    ]


def test_passes_on_the_options_and_a_failure(project):
    result = project.run("test", "-n0", "-k", "browser", ORDINATE_CHROMIUM=sys.executable)
    assert result.returncode == 1
    assert "workers" not in result.stdout
    assert result.stdout.endswith("Nothing was skipped.\n")


def test_refuses_a_setting_that_names_no_program(project):
    result = project.run("test", ORDINATE_CHROMIUM="no-such-browser")
    assert result.returncode == 1
    assert "ORDINATE_CHROMIUM is no-such-browser" in result.stderr


@linux_only
def test_passes_over_a_browser_that_does_not_start(project):
    stub = project.write("path/chromium-browser", "#!/bin/sh\nexit 1")
    chrome = project.write("path/google-chrome", "#!/bin/sh\nexit 0")
    for program in (stub, chrome):
        program.chmod(0o755)
    result = project.run("test", "-n0", PATH=os.fspath(chrome.parent), EXPECTED=os.fspath(chrome))
    assert result.returncode == 0, result.stdout + result.stderr


@linux_only
def test_says_how_to_get_a_browser_when_the_download_fails(project):
    # Stands in for Playwright, which would use the network.
    offline = project.write("offline/playwright.py", "raise SystemExit('offline')").parent
    result = project.run("test", "-n0", "-k", "skipped", PATH="", PYTHONPATH=str(offline))
    assert result.returncode == 0
    assert "offline" in result.stderr
    assert "sudo apt install chromium" in result.stdout.splitlines()[-1]
