"""A name with spaces that is typed without quotes arrives as several words, and looks like missing files."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import combinations, takewhile

from reportgen.errors import Refusal
from reportgen.utils import shell

_FILE_NAME = re.compile(r".*\.[A-Za-z]\w{1,7}")


def refuse_unquoted(words: Sequence[str], *, is_repeatable: Mapping[str, bool]) -> None:
    """For a command that names a missing file. `is_repeatable` has every flag that takes a value."""
    for start, last in combinations(range(len(words)), 2):
        name = " ".join(words[start : last + 1])
        if os.path.lexists(name):
            raise Refusal(f"A name with spaces needs quotes: {shell.quoted(name)}")
    for at, word in enumerate(words):
        flag, equals, attached = word.partition("=")
        following = [attached, *words[at + 1 :]] if equals else words[at + 1 :]
        if flag in is_repeatable and (strays := list(takewhile(_is_stray, following[1:]))):
            raise Refusal(_advice(flag, [following[0], *strays], is_repeatable=is_repeatable[flag]))


def _is_stray(word: str) -> bool:
    return not (word.startswith("--") or os.path.lexists(word) or _FILE_NAME.fullmatch(word))


def _advice(flag: str, parts: list[str], *, is_repeatable: bool) -> str:
    lines = [
        f"There is no file {parts[1]}. If it is part of the value of {flag}, use quotes:",
        "  " + shell.command([flag, " ".join(parts)]),
    ]
    if is_repeatable:
        lines.append("To give several values, repeat the flag:")
        lines.append("  " + " ".join(shell.command([flag, part]) for part in parts))
    return "\n".join(lines)
