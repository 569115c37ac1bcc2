"""A desktop shortcut that starts the page without a console.

pyshortcuts would do this, but splits its command at spaces, which most Windows paths have.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import platformdirs

from reportgen.errors import OutputFailure

# The values travel in the environment, where no quoting can go wrong.
_POWERSHELL = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK); "
    "$link.TargetPath = $env:TARGET; $link.Arguments = $env:ARGUMENTS; $link.Save()"
)
_PLIST = """<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>CFBundleExecutable</key><string>reportgen</string>
<key>CFBundlePackageType</key><string>APPL</string>
<key>LSUIElement</key><true/>
</dict></plist>
"""


def make_shortcut(options: list[str], platform: str = sys.platform) -> Path:
    desktop, arguments = platformdirs.user_desktop_path(), ["-P", "-m", "reportgen", "app", *options]
    make = {"win32": _link, "darwin": _bundle}.get(platform, _entry)
    try:
        desktop.mkdir(parents=True, exist_ok=True)
        return make(desktop, arguments)
    except (OSError, subprocess.CalledProcessError) as error:
        raise OutputFailure(
            f"No shortcut could be made in {desktop}: {error}\nMake one by hand, to the program reportgen-app."
        ) from error


def _link(desktop: Path, arguments: list[str]) -> Path:
    link, python = desktop / "reportgen.lnk", Path(sys.executable).with_name("pythonw.exe")
    values = {"LINK": str(link), "TARGET": str(python), "ARGUMENTS": subprocess.list2cmdline(arguments)}
    subprocess.run(["powershell", "-NoProfile", "-Command", _POWERSHELL], env=os.environ | values, check=True)
    return link


def _bundle(desktop: Path, arguments: list[str]) -> Path:
    """It leaves the server in the background, or macOS would ignore a second double click."""
    contents = desktop / "reportgen.app" / "Contents"
    _program(contents / "MacOS" / "reportgen", f"#!/bin/sh\n{shlex.join([sys.executable, *arguments])} &\n")
    (contents / "Info.plist").write_text(_PLIST, "utf-8")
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
