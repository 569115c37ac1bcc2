"""Slips in typing a command, each refused with the form that was meant."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path

from reportgen.errors import Refusal
from reportgen.utils import shell

_FILE_NAME = re.compile(r".*\.[A-Za-z]\w{1,7}")


def catch_unquoted(words: Sequence[str], flags: Mapping[str, bool]) -> None:
    """A name with spaces arrives as several words, and all but the first would be taken for files.

    `flags` has each flag that takes a value, and whether it may be repeated.
    """
    at = 0
    while at < len(words):
        flag, equals, value = words[at].partition("=")
        if flag not in flags:
            _catch_unquoted_file(words[at:])
            at += 1
            continue
        at += 1 if equals else 2
        if strays := list(takewhile(_is_stray, words[at:])):
            _catch_unquoted_file(words[at:])
            parts = [value if equals else words[at - 1], *strays]
            lines = [
                f"There is no file {strays[0]}. If it belongs to the value of {flag}, use quotes:",
                f"  {shell.command([flag, ' '.join(parts)])}",
            ]
            if flags[flag]:
                lines.append("To give several values, repeat the flag:")
                lines.append("  " + " ".join(shell.command([flag, part]) for part in parts))
            raise Refusal("\n".join(lines))


def _is_stray(word: str) -> bool:
    return not (word.startswith("--") or os.path.lexists(word) or _FILE_NAME.fullmatch(word))


def _catch_unquoted_file(words: Sequence[str]) -> None:
    for end in range(2, len(words) + 1):
        if os.path.lexists(name := " ".join(words[:end])) and not all(map(os.path.lexists, words[:end])):
            raise Refusal(f"A name with spaces needs quotes: {shell.quoted(name)}")


def catch_swapped(job: str, report: Path, files: Sequence[Path]) -> None:
    if report.is_file() and files[-1].is_dir():
        meant = shell.command(["reportgen", job, files[-1], report, *files[:-1]])
        raise Refusal(f"The report folder comes first: {meant}")
