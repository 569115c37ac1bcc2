"""Brings a model.json of an earlier format up to the present one. It goes on scoring exactly as it did."""

import json
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

FORMAT = 3
Stored = dict[str, Any]


def upgraded(stored: Stored, folder: Path) -> Stored:
    if stored["format"] == 1:
        stored = _from_format_1(stored, folder)
    if stored["format"] == 2:
        stored = _from_format_2(stored, folder)
    if stored["format"] != FORMAT:
        raise ValueError(f"unknown format {stored['format']!r}")
    return stored


def _from_format_1(stored: Stored, folder: Path) -> Stored:
    """It knew no units, codes or weights. Its dialect and decimal mark are in the settings beside it, if anywhere."""
    settings: Stored = {}
    with suppress(OSError, ValueError):
        settings = tomllib.loads((folder / "settings.toml").read_text("utf-8"))
    mark = settings.get("decimal")
    notation = {"decimal": mark if mark in (".", ",") else None}
    added = {"notation": notation, "could_be_chance": False, "neutral": []}
    variables = [{**variable, **added, **_added_to(variable)} for variable in stored["variables"]]
    return {
        **stored,
        "format": 2,
        "variables": variables,
        "sql_dialect": "spark" if settings.get("sql_dialect") == "spark" else "standard",
        "points": None,
        "nouns": {},
        "decision": "contact",
        "row_meaning": {},
        "rate_in_doubt": False,
    }


def _from_format_2(stored: Stored, folder: Path) -> Stored:
    """The rule that chose its cutoff is in the results of its build, if those are beside it."""
    rule = None
    with suppress(OSError, ValueError, KeyError, TypeError):
        results = json.loads((folder / "results.json").read_bytes())
        if results["job"] == "build" and results["cutoff"]["value"] == stored["cutoff"]:
            rule = results["cutoff"]["rule"]
    variables = [
        {**variable, "refuses_negatives": False} if variable["form"] in ("line", "bands") else variable
        for variable in stored["variables"]
    ]
    added: Stored = {"case": None, "cutoff_rule": rule, "aim": None, "confirmed": []}
    return {**stored, **added, "format": 3, "variables": variables}


def _added_to(variable: Stored) -> Stored:
    if variable["form"] != "levels":
        return {"heaps": [], "heap_effects": [], "unknowns": []}
    listed = (
        [*variable["effects"], variable["blank_effect"]] if variable["blank_listed"] else variable["effects"]
    )
    if not any(variable["shares"][len(listed) :]):
        return {"truths": None, "pool": -1}
    return {"truths": None, "pool": [*listed, variable["other_effect"]].index(variable["other_effect"])}
