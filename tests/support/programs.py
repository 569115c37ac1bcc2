"""Outside programs that some tests need."""

import importlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest


def need(program):
    """Its path. Where it is absent the test is skipped, or fails if CI is set."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


def need_module(name):
    """Likewise for a package that has no wheel on some systems."""
    return importlib.import_module(name) if os.environ.get("CI") else pytest.importorskip(name)


def _preference(path, name, value):
    return f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'


def libreoffice(paths, to, folder, locale="en-US"):
    """Convert workbooks, recalculating every formula on the way. Returns the new files."""
    soffice = need("soffice")
    with tempfile.TemporaryDirectory() as profile:
        user = Path(profile, "user")
        user.mkdir()
        (user / "registrymodifications.xcu").write_text(
            '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
            + _preference("Office.Calc/Formula/Load", "OOXMLRecalcMode", 0)
            + _preference("Setup/L10N", "ooSetupSystemLocale", locale)
            + "</oor:items>"
        )
        options = [f"-env:UserInstallation={Path(profile).as_uri()}", "--headless", "--convert-to", to]
        subprocess.run([soffice, *options, "--outdir", folder, *paths], check=True, capture_output=True)
    return [Path(folder, f"{Path(path).stem}.{to.partition(':')[0]}") for path in paths]
