"""What a job raises, each with a message meant for the user."""

import difflib
from collections.abc import Iterable


class Refusal(Exception):
    """The input or the settings cannot be used. Says where, what was found, and the fix."""


class OutputFailure(Exception):
    """A requested file could not be made."""


class GuessedValues(UserWarning):
    """Some rows were scored on a value that the model does not know."""


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known name closest to `name`, or else lists the first few."""
    by_case = {option.casefold(): option for option in known}
    for match in difflib.get_close_matches(name.strip().casefold(), by_case, n=1):
        return f'Did you mean "{by_case[match]}"?'
    options = [f'"{option[:60]}"' for option in by_case.values()]
    more = f" and {len(options) - 12} more" if len(options) > 12 else ""
    return f"Choose from {', '.join(options[:12])}{more}." if options else ""
