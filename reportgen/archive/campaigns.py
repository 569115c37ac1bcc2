"""A stored list, read back so that its campaign can be followed up."""

import json
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import TypeAdapter

from reportgen.archive.manifest import read_manifest, sha256
from reportgen.archive.scores_file import read_scores
from reportgen.errors import Refusal
from reportgen.model.stored import Model, load_model
from reportgen.results import CallList, Campaign, ScoredRows
from reportgen.utils.arrays import Floats, Ints
from reportgen.utils.text import clip

GROUPS = ("others", "contact", "control")
# What a follow-up takes over from the list's settings, unless it is given its own.
_INHERITED = (
    "aim",
    "contact_cost",
    "event_value",
    "labels",
    "action",
    "logo",
    "colour",
    "paper",
    "currency",
    "owner",
)


@dataclass(frozen=True, eq=False)
class StoredList:
    """The cases that were open, each once."""

    campaign: Campaign
    model: Model
    ids: pa.Array
    scores: Floats
    groups: Ints  # indexes into GROUPS
    settings: dict[str, Any]


def stored_list(
    model: Model, rows: ScoredRows, results: dict[str, Any], run_id: str, settings: dict[str, Any]
) -> StoredList:
    if "rank" not in rows.more:
        raise Refusal(
            "That report has no list of cases to contact. Follow up the folder of a build or a score that had "
            "cases without an outcome."
        )
    waiting = _each_case_once(rows)
    groups = _groups(rows)[waiting]
    ids = rows.ids.take(waiting)
    if settings.get("id") is None:
        raise Refusal(
            "That list has no identifier, so later outcomes cannot be matched to it. Make it with --id."
        )
    counts = pc.value_counts(ids.drop_null())
    if repeated := counts.filter(pc.greater(counts.field("counts"), 1)).field("values")[:1].to_pylist():
        raise Refusal(
            f'That list has {clip(settings["id"])} "{clip(repeated[0])}" more than once, so its outcome cannot be '
            "matched. Make the list with an --id that differs in every row."
        )
    plan, listed = results["plan"], dict(zip(GROUPS, np.bincount(groups, minlength=3).tolist(), strict=True))
    value = (
        plan["value_reached"] / plan["events_reached"]
        if plan["value_reached"] and plan["events_reached"]
        else None
    )
    campaign = Campaign(run_id, model.target, settings["id"], listed, value, settings.get("success_rate"))
    inherited = {name: settings[name] for name in _INHERITED if settings.get(name) is not None}
    inherited |= {"case_noun": results["nouns"]["cases"], "event_noun": results["nouns"]["events"]}
    return StoredList(campaign, model, ids, rows.scores[waiting], groups, inherited)


def _each_case_once(rows: ScoredRows) -> Ints:
    """The open rows, less the further ones of a case that is listed, or that was skipped."""
    waiting = np.flatnonzero(np.isnan(rows.actual) & ~np.isnan(rows.scores))
    is_ranked = np.asarray(pc.not_equal(rows.more["rank"].cast(pa.string()).fill_null(""), ""))[waiting]
    codes = np.asarray(rows.ids.take(waiting).dictionary_encode().indices.fill_null(-1))
    ranked_first = np.argsort(~is_ranked, kind="stable")
    is_first = np.zeros(len(waiting), dtype=bool)
    is_first[ranked_first[np.unique(codes[ranked_first], return_index=True)[1]]] = True
    return waiting.compress(is_ranked | is_first | (codes < 0))


def _groups(rows: ScoredRows) -> Ints:
    return np.asarray(pc.index_in(rows.more["group"], pa.array(CallList.GROUPS)).fill_null(0))


def open_campaign(model_file: Path) -> StoredList:
    """From the folder that holds this model.json. Its list must be as it was written."""
    folder = model_file.parent
    if not model_file.is_file():
        raise Refusal(
            f"{folder} has no model.json. Name the folder of the build or score that made the list."
        )
    try:
        manifest = read_manifest(folder)
        files = {
            name: (folder / name).read_bytes() for name in ("scores.csv", "results.json", "settings.toml")
        }
        for name, content in files.items():
            if sha256(content) != manifest.outputs[name]:
                raise Refusal(
                    f"{folder / name} has changed since it was written, so its groups cannot be trusted. Restore it."
                )
        settings, results = tomllib.loads(files["settings.toml"].decode()), json.loads(files["results.json"])
        return stored_list(
            load_model(model_file), read_scores(files["scores.csv"]), results, manifest.run_id, settings
        )
    except (OSError, ValueError, KeyError) as error:
        raise Refusal(f"{folder} is not a whole report folder. Name the one that made the list.") from error


def as_followed_up(folder: Path) -> StoredList:
    """From a follow-up's own folder, which keeps all of the list that it matched."""
    rows, results = read_scores(folder / "scores.csv"), json.loads((folder / "results.json").read_bytes())
    campaign, found = (
        TypeAdapter(Campaign).validate_python(results["campaign"]),
        np.flatnonzero(~np.isnan(rows.scores)),
    )
    return StoredList(
        campaign, load_model(folder), rows.ids.take(found), rows.scores[found], _groups(rows)[found], {}
    )
