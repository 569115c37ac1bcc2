"""Which computers are given PlutoPrint, which has wheels for only some."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.mark.parametrize(
    ("system", "machine", "release", "expected"),
    [
        *(("darwin", "arm64", release, False) for release in ("20.1.0", "21.6.0", "22.6.0", "23.6.0", "")),
        *(("darwin", "arm64", release, True) for release in ("24.0.0", "25.2.0", "30.0.0")),
        ("darwin", "x86_64", "24.6.0", False),
        ("win32", "AMD64", "2022Server", True),
        ("win32", "ARM64", "11", False),
        ("linux", "x86_64", "6.8.0-45-generic", False),
    ],
)
def test_plutoprint_is_required_only_where_it_has_a_wheel(system, machine, release, expected):
    computer = {"sys_platform": system, "platform_machine": machine, "platform_release": release}
    markers = [each.marker for each in map(Requirement, PROJECT["dependencies"]) if each.name == "plutoprint"]
    assert any(marker.evaluate(computer) for marker in markers) == expected
