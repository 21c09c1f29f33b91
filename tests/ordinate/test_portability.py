"""What works on Linux and goes wrong on Windows, apart from the functions that mypy finds."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ["ordinate", "studies", "annotator", "ordering", "evaluation", "bin", "examples"]
POSIX_MODULES = {"fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty"}
POSIX_TEXT = re.compile(r"^/(tmp|dev|proc|etc|usr|var|bin)\b|%-[dmHIj]|^fork(server)?$")


def faults_in(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names=names) if POSIX_MODULES & {name.name for name in names}:
                yield node.lineno, "a module that Windows lacks"
            case ast.ImportFrom(module=module) if module in POSIX_MODULES:
                yield node.lineno, "a module that Windows lacks"
            case ast.Constant(value=str(text)) if POSIX_TEXT.search(text):
                yield node.lineno, "a path, date format or start method that Windows lacks"
            case ast.Call() if fault := fault_of_call(node):
                yield node.lineno, fault


def fault_of_call(call):
    # Of plain functions only `open` counts: the product has a `read_text` of its own.
    name = call.func.attr if isinstance(call.func, ast.Attribute) else None
    plain = getattr(call.func, "id", None)
    options = {keyword.arg: ast.unparse(keyword.value) for keyword in call.keywords}
    if "NamedTemporaryFile" in (name, plain) and options.get("delete") != "False":
        return "Windows cannot open this file a second time"
    if name == "rename":
        return "on Windows only `replace` overwrites"
    # A zip's `open` takes a member first, and gives bytes.
    opens_path = name == "open" and all(isinstance(arg, ast.Constant) for arg in call.args[:1])
    if opens_path or plain == "open":
        modes = call.args[:1] if opens_path else call.args[1:2]
        is_text = "b" not in (ast.unparse(modes[0]) if modes else options.get("mode", ""))
    else:
        is_text = name in ("read_text", "write_text") or options.get("text") == "True"
    if is_text and "encoding" not in options:
        return "without an encoding, Windows uses its code page"
    return None


def test_the_product_assumes_no_posix():
    files = [file for package in PACKAGES for file in (ROOT / package).rglob("*.py")]
    assert len(files) > 300
    assert [
        f"{file.relative_to(ROOT)}:{line}: {fault}"
        for file in files
        for line, fault in faults_in(file.read_bytes())
    ] == []


@pytest.mark.parametrize(
    "source",
    [
        "import fcntl",
        "from resource import getrusage",
        "Path('/tmp/x')",
        "f'{day:%-d}'",
        "get_context('fork')",
        "tempfile.NamedTemporaryFile()",
        "draft.rename(target)",
        "open(name)",
        "path.open('w')",
        "path.open()",
        "path.read_text()",
        "subprocess.run(command, text=True)",
    ],
)
def test_the_search_finds_what_it_looks_for(source):
    assert len(list(faults_in(source))) == 1
