"""A desktop shortcut that starts the page without a console.

pyshortcuts would do this, but splits its command at spaces, which most Windows paths have.
"""

import plistlib
import re
import shlex
import subprocess
import sys
from pathlib import Path
from platform import machine

import platformdirs

from reportgen.errors import OutputFailure


def make_shortcut(options: list[str], platform: str = sys.platform) -> Path:
    desktop = platformdirs.user_desktop_path()
    arguments = ["-P", "-m", "reportgen", "app", *options]
    make = {"win32": _link, "darwin": _bundle}.get(platform, _entry)
    try:
        desktop.mkdir(parents=True, exist_ok=True)
        return make(desktop, arguments)
    except OSError as error:
        raise OutputFailure(
            f"No shortcut could be made in {desktop}: {error}\nMake one by hand, to the program reportgen-app."
        ) from error


def _link(desktop: Path, arguments: list[str]) -> Path:
    """Through the shell's Unicode interface. WScript.Shell loses every letter outside the system's code page."""
    from comtypes import CoCreateInstance, COMError
    from comtypes.persist import IPersistFile
    from comtypes.shelllink import IShellLinkW, ShellLink

    path = desktop / "reportgen.lnk"
    try:
        link = CoCreateInstance(ShellLink._reg_clsid_, IShellLinkW)
        link.SetPath(str(Path(sys.executable).with_name("pythonw.exe")))
        link.SetArguments(subprocess.list2cmdline(arguments))
        link.QueryInterface(IPersistFile).Save(str(path), True)
    except COMError as error:
        raise OSError(error.text) from error
    return path


def _bundle(desktop: Path, arguments: list[str]) -> Path:
    """It leaves the server in the background, or macOS would ignore a second double click."""
    contents = desktop / "reportgen.app" / "Contents"
    _program(contents / "MacOS" / "reportgen", f"#!/bin/sh\n{shlex.join([sys.executable, *arguments])} &\n")
    properties = {
        "CFBundleExecutable": "reportgen",
        "CFBundlePackageType": "APPL",
        "LSUIElement": True,
        # A script would start under Rosetta, where packages installed for Apple Silicon do not load.
        "LSArchitecturePriority": [machine()],
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(properties))
    return contents.parent


def _entry(desktop: Path, arguments: list[str]) -> Path:
    """Quoted as the Desktop Entry Specification asks: once for the command, and again for the file."""
    words = (re.sub(r'(["`$\\])', r"\\\1", word) for word in (sys.executable, *arguments))
    command = " ".join(f'"{word}"' for word in words).replace("\\", "\\\\").replace("%", "%%")
    lines = ["[Desktop Entry]", "Type=Application", "Name=reportgen", "Icon=x-office-spreadsheet"]
    return _program(desktop / "reportgen.desktop", "\n".join([*lines, f"Exec={command}", "Terminal=false\n"]))


def _program(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    path.chmod(0o755)
    return path
