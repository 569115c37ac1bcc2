"""The columns that settings name. The refusal of a misspelt one knows which setting it came from."""

from reportgen.config.settings import Settings
from reportgen.errors import concerning
from reportgen.intake import Column, Table


def column_for(table: Table, setting: str, name: str) -> Column:
    with concerning(setting):
        return table.column(name)


def columns_for(table: Table, settings: Settings, *names: str) -> list[Column]:
    """All that these settings name, whether each holds one column, several or none."""
    found = []
    for setting in names:
        given = getattr(settings, setting)
        for name in [given] if isinstance(given, str) else given or ():
            found.append(column_for(table, setting, name))
    return found
