"""In the child process: the table as a job would read it, and what it would guess, before anything is fitted."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.app.records import Answers, Glimpse, Preview
from reportgen.config.settings import Settings
from reportgen.config.sources import settings_for
from reportgen.errors import Refusal
from reportgen.intake import Column, Source, Table, read
from reportgen.intake.readers import workbook
from reportgen.jobs.opening import likely_targets
from reportgen.jobs.request import Progress
from reportgen.model.stored import Model, load_model
from reportgen.prepare.drops import Drop
from reportgen.prepare.labelled import stated_outcome
from reportgen.prepare.roles import assign_roles
from reportgen.utils.text import clip, fold, tidy
from reportgen.wording.facts import describe_drop, describe_source

_ROWS, _MOST_OUTCOMES = 5, 12


def look(
    job: str, files: list[Path], basis: Answers, given: dict[str, Any], earlier: Path | None, _: Progress
) -> Preview:
    """Whatever was learnt before a refusal is kept, since the answer to it is usually among that."""
    preview = Preview(basis, sheets=list(dict.fromkeys(name for file in files for name in _sheets(file))))
    try:
        events = given.pop("event", [])
        settings = settings_for("build", given)
        model = load_model(earlier) if earlier else None
        needed = [field.name for field in model.fields] if model and job == "score" else []
        table = _read(preview, files, settings, needed)
        if len(files) == 1:
            preview.chosen["sheet"] = [source.sheet for source in table.sources if source.sheet]
        if model is None:
            _guess(preview, job, table, settings, events)
        else:
            _recognise(preview, job, table, settings, model)
    except Refusal as refusal:
        preview.problem = str(refusal)
    return preview


def _read(preview: Preview, files: list[Path], settings: Settings, needed: list[str]) -> Table:
    """Where several tables do not fit together, the first is shown, so that a key can be chosen from it."""
    joined_to = [settings.target] if settings.join and settings.target else []
    try:
        return _shown(preview, read(files, settings, needed or joined_to))
    except Refusal:
        if len(files) > 1 or len(settings.sheet) > 1 or settings.join:
            with suppress(Refusal):
                _shown(preview, read(files[:1], replace(settings, sheet=settings.sheet[:1], join=None), []))
        raise


def _shown(preview: Preview, table: Table) -> Table:
    preview.sources = [_describe(source) for source in table.sources]
    preview.columns = [_glimpse(column, table) for column in table.columns]
    return table


def _sheets(file: Path) -> list[str]:
    with suppress(Refusal, OSError), file.open("rb") as content:  # reading it will say what is wrong
        if content.read(4) in (workbook.ZIP, workbook.COMPOUND_FILE):
            return workbook.Workbook(file, Source(file.name, "")).sheets
    return []


def _describe(source: Source) -> str:
    found = f"{source.file}: {describe_source(source)}."
    if words := ", ".join(clip(word, 30) for word in source.sample_words):
        return f"{found} The encoding is a guess. If these words look wrong, change --encoding: {words}"
    return found


def _glimpse(column: Column, table: Table) -> Glimpse:
    cells = column.contents.written.spelled(np.arange(min(table.size, _ROWS)))
    return Glimpse(column.name, column.kind, [clip(cell, 40) for cell in cells])


def _guess(preview: Preview, job: str, table: Table, settings: Settings, events: list[str]) -> None:
    target = (table.find(settings.target) if settings.target else None) or _likeliest(table)
    preview.chosen["target"] = [target.name]
    if settings.trials is None:
        preview.outcomes = _values(target)
    preview.chosen["event"] = [event for event in events if event in preview.outcomes]
    settings = replace(settings, event=tuple(preview.chosen["event"]))
    if job == "build":
        _assign(preview, assign_roles(table, target, settings).drops, "Will be tried")
    guessed = stated_outcome(table, target, settings).target.event
    if preview.outcomes and not settings.event:
        preview.chosen["event"] = [
            next((text for text in preview.outcomes if fold(text) == fold(guessed)), "")
        ]


def _recognise(preview: Preview, job: str, table: Table, settings: Settings, model: Model) -> None:
    target, id = table.find(settings.target or model.target.column), table.find(settings.id or model.id or "")
    preview.outcomes = _values(target) if target else {}
    used = [table.find(field.name) for field in model.fields] if job == "score" else []
    roles, otherwise = {id: "id", target: "outcome"}, "not-in-model" if used else "unused"
    drops = [
        Drop(column.name, roles.get(column, otherwise)) for column in table.columns if column not in used
    ]
    _assign(preview, drops, "Used by the model")
    if job == "follow-up":
        preview.chosen |= {name: [found.name] for name, found in (("target", target), ("id", id)) if found}
        if not (target and id):
            missing = "--id" if target else "--target"
            raise Refusal(f"No column has the name that the list used. Choose it with {missing}.")


def _likeliest(table: Table) -> Column:
    if not (candidates := likely_targets(table)):
        raise Refusal("No column holds just two values, such as Yes and No. Choose one with --target.")
    return candidates[0]


def _values(column: Column) -> dict[str, int]:
    """The commonest, each in its commonest spelling."""
    rows = np.bincount(column.codes + 1, minlength=len(column.spellings) + 1)[1:]
    spellings: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for code in np.argsort(-rows, kind="stable")[:1000].tolist():
        if rows[code] and (text := tidy(column.spellings[code].as_py())):
            totals[spellings.setdefault(fold(text), text)] += int(rows[code])
    return dict(totals.most_common(_MOST_OUTCOMES))


def _assign(preview: Preview, drops: list[Drop], otherwise: str) -> None:
    fates = {drop.column: describe_drop(drop) for drop in drops}
    preview.columns = [
        replace(column, fate=fates.get(column.name, otherwise), is_used=column.name not in fates)
        for column in preview.columns
    ]
