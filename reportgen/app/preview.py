"""In the child process: the table as a job would read it, and what it would guess, before anything is fitted."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.app.messages import message_of
from reportgen.app.records import Answers, ColumnPreview, Message, Preview
from reportgen.config.settings import Settings
from reportgen.config.sources import settings_for
from reportgen.errors import Refusal
from reportgen.intake import Column, Source, Table, read
from reportgen.intake.readers import workbook
from reportgen.jobs.opening import likely_targets
from reportgen.jobs.request import Progress
from reportgen.language.options import LazyText, Option
from reportgen.model.stored import Model, load_model
from reportgen.prepare.drops import Drop
from reportgen.prepare.labelled import stated_outcome
from reportgen.prepare.roles import assign_roles
from reportgen.utils.text import clip, fold, tidy
from reportgen.wording.facts import describe_drop, describe_source

_ROWS = 5
_MOST_OUTCOMES = 12


def read_preview(
    *,
    job: str,
    files: list[Path],
    basis: Answers,
    given: dict[str, Any],
    parent: Path | None,
    progress: Progress,
) -> Preview:
    """Whatever was learnt before a refusal is kept, since the answer to it is usually among that."""
    preview = Preview(basis, sheets=list(dict.fromkeys(name for file in files for name in _sheets(file))))
    try:
        events = given.pop("event", [])
        settings = settings_for("build", given)
        model = load_model(parent) if parent else None
        needed = [field.name for field in model.fields] if model and job == "score" else []
        table = _read(preview, files, settings, needed)
        if len(files) == 1:
            preview.chosen["sheet"] = [source.sheet for source in table.sources if source.sheet]
        if model is None:
            _guess(preview, job, table, settings, events)
        else:
            _match_to_model(preview, job, table, settings, model)
    except Refusal as refusal:
        preview.problem = message_of(refusal)
    return preview


def _read(preview: Preview, files: list[Path], settings: Settings, needed: list[str]) -> Table:
    """Where several tables do not fit together, the first is shown, so that a key can be chosen from it."""
    joined_to = [settings.target] if settings.join and settings.target else []
    try:
        return _show(preview, read(files, settings, needed or joined_to))
    except Refusal:
        if len(files) > 1 or len(settings.sheet) > 1 or settings.join:
            with suppress(Refusal):
                _show(preview, read(files[:1], replace(settings, sheet=settings.sheet[:1], join=None), []))
        raise


def _show(preview: Preview, table: Table) -> Table:
    preview.sources = [_describe(source) for source in table.sources]
    preview.columns = [_column_preview(column, table) for column in table.columns]
    return table


def _sheets(file: Path) -> list[str]:
    with suppress(Refusal, OSError), file.open("rb") as content:  # reading it will say what is wrong
        if content.read(4) in (workbook.ZIP, workbook.COMPOUND_FILE):
            return workbook.Workbook(file, Source(file.name, "")).sheets
    return []


def _describe(source: Source) -> Message:
    found = f"{source.file}: {describe_source(source)}."
    if not source.sample_words:
        return Message.plain(found)
    return message_of(
        LazyText(
            "{found} The encoding is a guess. Change {encoding} if these words look wrong: {words}",
            found=found,
            encoding=Option("encoding"),
            words=", ".join(clip(word, 30) for word in source.sample_words),
        )
    )


def _column_preview(column: Column, table: Table) -> ColumnPreview:
    cells = column.contents.written.spelled(np.arange(min(table.size, _ROWS)))
    return ColumnPreview(column.name, column.kind, [clip(cell, 40) for cell in cells])


def _guess(preview: Preview, job: str, table: Table, settings: Settings, events: list[str]) -> None:
    target = (table.find(settings.target) if settings.target else None) or _likeliest(table)
    preview.chosen["target"] = [target.name]
    if settings.trials is None:
        preview.outcomes = _values(target)
    preview.chosen["event"] = [event for event in events if event in preview.outcomes]
    settings = replace(settings, event=tuple(preview.chosen["event"]))
    if job == "build":
        _set_fates(preview, assign_roles(table, target, settings).drops, "Will be tried")
    guessed = stated_outcome(table, target, settings).target.event
    if preview.outcomes and not settings.event:
        preview.chosen["event"] = [
            next((text for text in preview.outcomes if fold(text) == fold(guessed)), "")
        ]


def _match_to_model(preview: Preview, job: str, table: Table, settings: Settings, model: Model) -> None:
    target = table.find(settings.target or model.target.column)
    id = table.find(settings.id or model.id or "")
    preview.outcomes = _values(target) if target else {}
    used = [table.find(field.name) for field in model.fields] if job == "score" else []
    roles = {id: "id", target: "outcome"}
    otherwise = "not-in-model" if used else "unused"
    drops = [
        Drop(column.name, roles.get(column, otherwise)) for column in table.columns if column not in used
    ]
    _set_fates(preview, drops, "Used by the model")
    if job == "follow-up":
        preview.chosen |= {name: [found.name] for name, found in (("target", target), ("id", id)) if found}
        if not target:
            raise Refusal(
                "This file has no column with the name of the model's outcome. Choose one under {target}.",
                target=Option("target"),
            )
        if not id:
            raise Refusal(
                "This file has no column with the name of the list's identifier. Choose one under {id}.",
                id=Option("id"),
            )


def _likeliest(table: Table) -> Column:
    if not (candidates := likely_targets(table)):
        raise Refusal(
            "No column holds just two values, such as Yes and No. Choose one under {target}.",
            target=Option("target"),
        )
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


def _set_fates(preview: Preview, drops: list[Drop], otherwise: str) -> None:
    fates = {drop.column: describe_drop(drop) for drop in drops}
    preview.columns = [
        replace(column, fate=fates.get(column.name, otherwise), is_used=column.name not in fates)
        for column in preview.columns
    ]
