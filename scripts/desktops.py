"""Fails if some desktop would need a compiler to install reportgen. uv looks for the wheels, and installs none.

From the top of the checkout: python scripts/desktops.py
"""

import os
import subprocess
import sys
from itertools import product
from typing import NamedTuple

from uv import find_uv_bin


class Desktop(NamedTuple):
    name: str
    platform: str  # as uv calls it
    macos: str = ""
    also: str = ""  # what its marker or the manual adds, unknown to uv


PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
DESKTOPS = (
    Desktop("Windows", "x86_64-pc-windows-msvc"),
    Desktop("macOS 14, Apple Silicon", "aarch64-apple-darwin", "14.0"),
    Desktop("macOS 15, Apple Silicon", "aarch64-apple-darwin", "15.0", also="plutoprint"),
    Desktop("macOS 14, Intel", "x86_64-apple-darwin", "14.0"),
    Desktop("Linux", "x86_64-manylinux_2_28", also="plutoprint"),
)


def obstacle(desktop: Desktop, python: str) -> str | None:
    """uv's account of the wheel that is missing, if one is."""
    target = [f"--python-platform={desktop.platform}", f"--python-version={python}"]
    resolved = subprocess.run(
        [find_uv_bin(), "pip", "compile", "--quiet", "--no-build", *target, "pyproject.toml", "-"],
        input=desktop.also,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": desktop.macos},
        capture_output=True,
        text=True,
    )
    return resolved.stderr if resolved.returncode else None


def main() -> int:
    found = {
        (desktop.name, python): obstacle(desktop, python) for desktop, python in product(DESKTOPS, PYTHONS)
    }
    failures = {place: reason for place, reason in found.items() if reason is not None}
    for (name, python), reason in failures.items():
        print(f"{name}, Python {python}:\n{reason}")
    print(f"{len(found) - len(failures)} of {len(found)} pairs of desktop and Python have every wheel.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
