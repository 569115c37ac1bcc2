"""Commands that we print, spelt so that they can be pasted into sh, cmd.exe and PowerShell alike."""

import re
import shlex
import sys
from collections.abc import Iterable

_BARE = re.compile(r"[\w./:=+-]+")
# Double quotes are the only ones that cmd.exe knows, and within them one shell or another acts on these.
_ACTIVE = re.compile(r'["“”„$`\x00-\x1f]|!(?!=)|%.*%|\\(\\|$)|^$')


def is_portable(word: str) -> bool:
    """Whether one spelling gives this word in every shell."""
    return not _ACTIVE.search(word)


def quoted(word: str) -> str:
    """A word that is not portable is spelt for this system's shell: on Windows, cmd.exe."""
    if _BARE.fullmatch(word):
        return word
    if is_portable(word):
        return f'"{word}"'
    if sys.platform == "win32":
        return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'
    return shlex.quote(word)


def command(words: Iterable[object]) -> str:
    return " ".join(quoted(str(word)) for word in words)
