"""What each column is for: the flags first, then what can be told without the outcome."""

from dataclasses import dataclass, replace

from reportgen.config.settings import NONE, Settings
from reportgen.errors import Refusal
from reportgen.intake import Column, Table
from reportgen.language.options import flag
from reportgen.prepare.amounts import restating_columns
from reportgen.prepare.drops import Drop
from reportgen.prepare.identifiers import guessed_ids, is_free_text, is_identifier, is_masked, is_row_counter
from reportgen.utils.text import clip, fold

_AMOUNTS = ("count", "trials", "weight")


@dataclass(frozen=True, eq=False)
class Roles:
    id: Column | None
    ids: list[Column]  # all that could be written out as one, best first
    taken: set[str]  # given a role by the analyst, so that no rule may guess another
    candidates: list[Column]
    drops: list[Drop]
    kept: set[str]  # no rule may leave these out
    exact: bool  # --feature: the candidates are the model
    categorical: set[str]
    references: dict[str, str]
    cuts: dict[str, tuple[float, ...]]
    monotone: set[str]

    def without(self, drop: Drop) -> "Roles":
        if all(column.name != drop.column for column in self.candidates):
            return self
        rest = [column for column in self.candidates if column.name != drop.column]
        return replace(self, candidates=rest, drops=[*self.drops, drop])


def names(table: Table, typed: tuple[str | None, ...]) -> set[str]:
    return {table.column(name).name for name in typed if name is not None}


def case_column(table: Table, settings: Settings) -> Column | None:
    return None if settings.case is None or fold(settings.case) == NONE else table.column(settings.case)


def amount_columns(table: Table, settings: Settings) -> dict[str, str]:
    """By column, whether it is the count, the trials or the weight."""
    return {table.column(name).name: role for role in _AMOUNTS if (name := getattr(settings, role))}


def unused_columns(table: Table, settings: Settings, cause: str) -> list[Drop]:
    """Every column's fate in a job that fits nothing, before it names the ones that it uses."""
    given = amount_columns(table, settings)
    return [Drop(column.name, given.get(column.name, cause)) for column in table.columns]


def assign_roles(table: Table, target: Column, settings: Settings) -> Roles:
    features, kept, excluded = (
        names(table, typed) for typed in (settings.feature, settings.keep, settings.exclude)
    )
    given = dict.fromkeys(names(table, (settings.split, settings.date)), "splits") | amount_columns(
        table, settings
    )
    references = dict(_pair(table, "--reference", "LEVEL", text) for text in settings.reference)
    categorical = names(table, settings.categorical) | set(references)
    cuts, monotone = dict(_cuts(table, text) for text in settings.cuts), names(table, settings.monotone)
    kept |= features
    clashes = kept & (excluded | {target.name}) | (set(given) | names(table, (settings.id,))) & {target.name}
    case = case_column(table, settings)
    clashes |= {case.name} & (kept | categorical | set(cuts) | monotone | {target.name}) if case else set()
    clashes |= categorical & (set(cuts) | monotone) | set(cuts) & monotone
    if clashes:
        raise Refusal(
            f'The column "{clip(min(clashes))}" is given two roles that exclude each other. Give it one.'
        )
    shaped = categorical | set(cuts) | monotone
    taken = kept | shaped | set(given) | {target.name}
    ids = guessed_ids(table, taken, None if settings.id is None else table.column(settings.id))
    id, restating = ids[0] if ids else None, restating_columns(table, target, settings)

    def drop(column: Column) -> Drop | None:
        name = column.name
        if column is target:
            return Drop(name, "outcome")
        if name in kept:
            return None
        if name in given:
            return Drop(name, given[name])
        if column is id:
            return Drop(name, "id")
        if column is case:
            return Drop(name, "key")
        if name in excluded:
            return Drop(name, "excluded")
        if name not in shaped and (cause := unfit(column)):
            return Drop(name, cause)
        if name in names(table, (settings.period,)) and name not in shaped:
            return Drop(name, "period")
        if features:
            return Drop(name, "not-named")
        if name in restating and name not in shaped:
            return Drop(name, "follows", others=restating[name])
        if name in categorical:
            return None
        if column.mixture:
            return Drop(name, "mixture", others=(column.mixture,))
        return Drop(name, "counts-rows") if name not in shaped and is_row_counter(column) else None

    fates = [(column, drop(column)) for column in table.columns]
    candidates = [column for column, fate in fates if fate is None]
    _require_shapeable(
        table, candidates, settings, cuts=set(cuts), monotone=monotone, reference=set(references)
    )
    drops = [fate for _, fate in fates if fate]
    return Roles(
        id, ids, taken, candidates, drops, kept, bool(features), categorical, references, cuts, monotone
    )


def unfit(column: Column) -> str | None:
    """The cause, if the column cannot describe a case."""
    if column.kind == "date":
        return "date"
    if column.kind == "text" and len(column.spellings) == 0:
        return "empty"
    if column.kind == "text" and column.mixture:
        return None
    if is_free_text(column):
        return "free-text"
    if is_masked(column):
        return "masked"
    return "names-someone" if is_identifier(column) else None


def _require_shapeable(
    table: Table, candidates: list[Column], settings: Settings, **shaped: set[str]
) -> None:
    for setting, columns in shaped.items():
        for column in map(table.column, sorted(columns)):
            if setting != "reference" and column.kind != "number":
                raise Refusal(
                    f'{flag(setting)} needs a column of numbers, and "{clip(column.name)}" is not one.'
                )
            if setting in settings.typed and column not in candidates:
                raise Refusal(
                    f'{flag(setting)} shapes "{clip(column.name)}", which other flags keep out of the model. '
                    f"Leave {flag(setting)} out, or let the column in."
                )


def _pair(table: Table, flag: str, second: str, text: str) -> tuple[str, str]:
    """Either side may itself hold an equals sign."""
    splits = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
    if not splits:
        raise Refusal(f'{flag} "{clip(text)}" needs the form COLUMN={second}.')
    name, value = next((pair for pair in splits if table.find(pair[0])), splits[0])
    return table.column(name).name, value


def _cuts(table: Table, text: str) -> tuple[str, tuple[float, ...]]:
    name, listing = _pair(table, "--cuts", "A,B,C", text)
    try:
        cuts = [float(part) for part in listing.split(",")]
    except ValueError:
        cuts = []
    if not cuts or cuts != sorted(set(cuts)) or not all(abs(edge) < 1e300 for edge in cuts):
        raise Refusal(
            f'--cuts "{clip(text)}" needs rising numbers with commas between them, a point for decimals and no '
            f'thousands separators, as in --cuts "{clip(name)}=2.5,10,1000".'
        )
    return name, tuple(cuts)
