import os
import signal
import subprocess
import zipfile

import pytest


def write_wheel(folder, version):
    info = f"sample-{version}.dist-info"
    with zipfile.ZipFile(folder / f"sample-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("sample.py", f"VERSION = {version}")
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: sample\nVersion: {version}"
        )
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{info}/RECORD", "")


def test_installs_when_needed_and_heals(checkout):
    checkout.write("manage.py", "import sample, sys; print(sample.VERSION, *sys.argv[1:])")
    checkout.write("requirements.txt", "--find-links .\nsample==1")
    checkout.write(".venv/pyvenv.cfg", "half made")
    write_wheel(checkout.root, 1)

    first = checkout.run("start", "--port", "9000")
    assert first.stdout == "1 serve --demo --port 9000\n", first.stderr
    assert "Installing requirements.txt" in first.stderr

    second = checkout.run("start")
    assert (second.stdout, second.stderr) == ("1 serve --demo\n", "")

    checkout.write("requirements.txt", "--find-links .\nsample==2")
    failed = checkout.run("start")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "Could not install requirements.txt" in failed.stderr

    write_wheel(checkout.root, 2)
    assert checkout.run("start").stdout == "2 serve --demo\n"


def test_names_the_package_that_brings_ensurepip(checkout):
    checkout.write("requirements.txt", "")
    hidden = checkout.write("hide/ensurepip.py", "raise ImportError").parent
    result = checkout.run("start", PYTHONPATH=str(hidden))
    assert result.returncode == 1
    assert "sudo apt install python3." in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("script", ["start", "test"])
def test_turns_an_old_python_away(checkout, script):
    old = checkout.write("old/sitecustomize.py", "import sys; sys.version_info = (3, 9, 0)").parent
    result = checkout.run(script, PYTHONPATH=str(old))
    assert result.returncode == 1
    assert "needs Python 3.11 or newer" in result.stderr
    assert not (checkout.root / ".venv").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals to one process")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_reaches_the_server(installed, number):
    installed.write(
        "manage.py",
        "import signal, sys, time\n"
        f"signal.signal({int(number)}, lambda *_: sys.exit(42))\n"
        "print('ready', flush=True)\n"
        "time.sleep(30)",
    )
    command = installed.command("start")
    with subprocess.Popen(command, env=installed.env, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout.readline() == "ready\n"
        server.send_signal(number)
    assert server.returncode == 42
