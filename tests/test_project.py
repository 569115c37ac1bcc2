"""The package as it ships, the manual's commands, and the direction of imports."""

import ast
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from reportgen.settings import ABOUT, flag

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Each may import only from those before it.
LAYERS = """
    version errors text shell arrays formats settings ignored configuration formula
    intake order metrics model prepare fitting results
    wording assessment document sections excel web archive jobs api terminal app console slips cli __main__ __init__
""".split()  # noqa: SIM905


def test_imports_run_one_way():
    for path in (ROOT / "reportgen").rglob("*.py"):
        layer = LAYERS.index(path.relative_to(ROOT / "reportgen").parts[0].removesuffix(".py"))
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "reportgen":
                imported = node.module.split(".")[1:2] or [alias.name for alias in node.names]
                assert max(map(LAYERS.index, imported)) <= layer, f"{path} imports {node.module}"


def test_the_wheel_writes_a_report_outside_the_checkout(tmp_path):
    def run(*words, **options):
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site", *tmp_path.glob("*.whl"))
    installed = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    assert str(tmp_path) in run(
        sys.executable, "-c", "import reportgen; print(reportgen.__file__)", env=installed
    )
    run(
        tmp_path / "site/bin/reportgen",
        "build",
        ROOT / "examples/churn.xlsx",
        "--target",
        "Churn",
        env=installed,
    )
    assert len(list((tmp_path / "churn-report").iterdir())) == 9


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def test_the_documented_commands_run(command, tmp_path, monkeypatch):
    ran = set()
    for page in PAGES:
        monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / page.stem / "examples").parent)
        for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
            if line.startswith("reportgen "):
                words = shlex.split(line, comments=True)[1:]
                status, _, error = command(*words)
                assert status == 0, f"{page.name}: {line}\n{error}"
                ran.add(words[0])
    assert ran >= {"build", "score", "evaluate", "verify"}


def test_the_documented_python_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "examples").parent)
    exec("\n".join(blocks(ROOT / "docs/python.md", "python")), names := {})
    assert names["check"].ok


def test_the_manual_lists_every_setting_and_check_and_its_links_hold(plain):
    settings, checks = ((ROOT / "docs" / name).read_text("utf-8") for name in ("commands.md", "checks.md"))
    assert [
        n for n, about in ABOUT.items() if f"`{flag(n) if about.is_flag else flag(n)[2:]}" not in settings
    ] == []
    assert [code for code in plain.checks.code if f"`{code}`" not in checks] == []
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
