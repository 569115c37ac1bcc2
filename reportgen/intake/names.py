"""Column names: which one the user means, and how each comes to be unique."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from reportgen.errors import Refusal, nearest
from reportgen.intake.places import at_start
from reportgen.utils.text import clip, fold

_folded = lru_cache(maxsize=8192)(fold)


@lru_cache(maxsize=8192)
def loose_key(name: str) -> str:
    return re.sub("[_ -]", "", fold(name)) or fold(name)


def position(name: str, names: Sequence[str]) -> int | None:
    """Whatever its case; failing that, whatever its spaces, hyphens and underscores."""
    if found := _matching(name, names, _folded):
        return found[0]
    found = _matching(name, names, loose_key)
    return found[0] if len(found) == 1 else None


def _matching(name: str, names: Sequence[str], key: Callable[[str], str]) -> list[int]:
    sought = key(name)
    return [index for index, other in enumerate(names) if key(other) == sought]


def unique(names: Sequence[str]) -> list[str]:
    """The second "Amount" becomes "Amount (2)", unless another column has that name."""
    taken = {fold(name) for name in names}
    seen: dict[str, int] = {}
    result = []
    for name in names:
        key = fold(name)
        seen[key] = seen.get(key, 0) + 1
        if seen[key] > 1:
            while fold(f"{name} ({seen[key]})") in taken:
                seen[key] += 1
            name = f"{name} ({seen[key]})"
        result.append(name)
    return result


def no_such_column(where: str, missing: Sequence[str], known: Sequence[str]) -> Refusal:
    where = at_start(where)
    lines = [f'{where} has no column "{clip(name)}". {nearest(name, known)}'.strip() for name in missing[:5]]
    if len(missing) > 5:
        lines.append("Also missing: " + ", ".join(f'"{clip(name)}"' for name in missing[5:]) + ".")
    return Refusal("\n".join(lines))
