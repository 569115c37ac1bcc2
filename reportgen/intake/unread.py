"""Sheets that were passed over, though they could have been joined to the table or stacked under it."""

from collections.abc import Iterator, Sequence

from reportgen.config.settings import Settings
from reportgen.errors import Refusal
from reportgen.intake.columns.contents import FEW_VALUES
from reportgen.intake.combine import only_in, partners_in, stackable
from reportgen.intake.grid import Grid
from reportgen.intake.layout.cut import cut_table
from reportgen.intake.layout.header import find_header
from reportgen.intake.places import describe
from reportgen.intake.records import Repair
from reportgen.intake.table import Table
from reportgen.utils.shell import command
from reportgen.utils.text import clip


def unread_sheets(
    table: Table, grids: Sequence[Grid], settings: Settings, target: str | None
) -> tuple[Repair, ...]:
    """A note on each of the grids that belongs with the table, with the flags that would read them all."""
    others = list(_tables(grids, table.names, settings))
    stacked = [other for other in others if stackable(table, other, target)]
    keys = {other: key for other in others if other not in stacked and (key := _key(table, other, settings))}
    notes = []
    for other in others:
        where = describe(other.sources[0])
        if other in stacked:
            flags = command(_sheet_flags([table, *stacked]))
            what = (
                f"The rows of {where}, which has the same columns, were not read. To add them, give {flags}"
            )
        elif key := keys.get(other):
            alike = [sheet for sheet in keys if keys[sheet] == key]
            flags = command([*_sheet_flags([table, *alike]), "--join", key])
            what = (
                f'The rows of {where}, which shares "{clip(key)}", were not read. To join them, give {flags}'
            )
        else:
            continue
        notes.append(Repair(None, what, other.size))
    return tuple(notes)


def _tables(grids: Sequence[Grid], names: Sequence[str], settings: Settings) -> Iterator[Table]:
    """Those that have one of the names as a column. A sheet that cannot be read is not offered."""
    for grid in grids:
        if (header := find_header(grid, names, None)) and header.found:
            try:
                yield cut_table(header, settings, "")
            except Refusal:
                continue


def _key(table: Table, other: Table, settings: Settings) -> str | None:
    """The shared column that matches the most rows. A summary by a category, or a list of its levels, has too few."""
    if not only_in(other, table):
        return None
    names = [settings.join] if settings.join else table.names
    matched = {name: partners_in(table, other, name) for name in names}
    key = max(matched, key=matched.__getitem__)
    return key if matched[key] > min(FEW_VALUES, table.size / 2) else None


def _sheet_flags(tables: Sequence[Table]) -> list[str]:
    sheets = dict.fromkeys(source.sheet for table in tables for source in table.sources if source.sheet)
    return [word for sheet in sheets for word in ("--sheet", sheet)]
