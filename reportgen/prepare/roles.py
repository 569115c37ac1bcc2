"""What each column is for: the flags first, then what can be told without the outcome."""

from dataclasses import dataclass
from typing import Literal

from reportgen.errors import Refusal
from reportgen.intake import Column, Table
from reportgen.prepare.identifiers import (
    case_keys,
    is_free_text,
    is_identifier,
    is_row_counter,
    repeating_key,
    shared_unit,
)
from reportgen.settings import Settings
from reportgen.text import clip

Reason = Literal[
    "target", "identifier", "constant", "text", "date", "duplicate", "leak", "role", "excluded",
    "correlation", "rfe", "vif", "p-value",
]  # fmt: skip


@dataclass(frozen=True)
class Drop:
    """A column left out, in words, with the figure that decided it."""

    column: str
    reason: Reason
    detail: str
    figure: float | None = None


@dataclass(frozen=True, eq=False)
class Roles:
    id: Column | None
    group_by: Column | None  # rows that share its value stay on one side of the split
    candidates: list[Column]
    drops: list[Drop]
    kept: set[str]  # no rule may leave these out
    exact: bool  # --feature: the candidates are the model
    categorical: set[str]
    references: dict[str, str]


def names(table: Table, typed: tuple[str | None, ...]) -> set[str]:
    return {table.column(name).name for name in typed if name is not None}


def assign_roles(table: Table, target: Column, settings: Settings) -> Roles:
    features, kept, excluded = (
        names(table, typed) for typed in (settings.feature, settings.keep, settings.exclude)
    )
    sampling, given_id = names(table, (settings.split, settings.date)), names(table, (settings.id,))
    kept |= features
    for name in sorted(kept & (excluded | {target.name})) + sorted((sampling | given_id) & {target.name}):
        raise Refusal(f'The column "{clip(name)}" is given two roles that exclude each other. Give it one.')
    taken = kept | sampling | {target.name}
    keys = case_keys(table, taken, None if settings.id is None else table.column(settings.id))
    id = keys[0] if keys else None
    references = dict(_reference(table, text) for text in settings.reference)
    categorical = names(table, settings.categorical) | set(references)

    def drop(column: Column) -> tuple[Reason, str] | None:
        if column is target:
            return "target", "The outcome"
        if column.name in kept:
            return None
        if column.name in sampling:
            return "role", "Splits the rows into training and test"
        if column is id:
            return "identifier", "Identifies a case"
        if column.name in excluded:
            return "excluded", "Excluded by the analyst"
        if column.name not in categorical and (unfit := _unfit(column)):
            return unfit
        if features:
            return "excluded", "Not among the variables that the analyst named"
        if column.kind == "number" and column.name not in categorical and is_row_counter(column):
            return "identifier", "Counts the rows"
        return None

    fates = [(column, drop(column)) for column in table.columns]
    return Roles(
        id=id,
        group_by=repeating_key(table, keys, taken),
        candidates=[column for column, fate in fates if fate is None],
        drops=[Drop(column.name, *fate) for column, fate in fates if fate],
        kept=kept,
        exact=bool(features),
        categorical=categorical,
        references=references,
    )


def _unfit(column: Column) -> tuple[Reason, str] | None:
    if column.kind == "date":
        return "date", "A date: its values will not recur"
    if column.kind == "text" and len(column.spellings) == 0:
        return "constant", "Empty"
    if is_free_text(column):
        return "text", "Free text"
    if unit := shared_unit(column):
        return "text", f'Numbers written with "{unit}". Remove that from the cells to use the column'
    if is_identifier(column):
        return "identifier", "Identifies a case, a person or a place"
    return None


def _reference(table: Table, text: str) -> tuple[str, str]:
    """Either side may itself hold an equals sign."""
    splits = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
    if not splits:
        raise Refusal(f'--reference "{clip(text)}" needs the form COLUMN=LEVEL.')
    name, level = next((pair for pair in splits if table.find(pair[0])), splits[0])
    return table.column(name).name, level
