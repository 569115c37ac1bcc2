"""Which values of a category get an effect of their own."""

from dataclasses import dataclass

import numpy as np

from reportgen.errors import Refusal, nearest
from reportgen.fitting.rows import Rows
from reportgen.intake import Column
from reportgen.metrics.sample import FEWEST_NAMED, Sample, small_below, tally
from reportgen.model.expression import Field
from reportgen.model.reader import UNREADABLE, Reader
from reportgen.model.terms import BLANK, Levels
from reportgen.prepare.drops import Drop
from reportgen.prepare.roles import Roles
from reportgen.text import clip, fold, tidy

MOST_LEVELS = 30
MOST_EXACT_LEVELS = 200
_MOST_SPELLINGS = 20
_TRUTHS = ("yes", "no"), ("y", "n"), ("t", "f")


@dataclass(frozen=True)
class Level:
    cases: float
    spellings: list[str]  # commonest first


def tally_levels(reader: Reader, field: Field, sample: Sample) -> dict[str, Level]:
    """By folded text, commonest first. Blank has the key ""."""
    codes, spellings = reader.spellings(field)
    cases = tally(codes + 1, len(spellings) + 1, sample.heads).round(6)
    texts = ["", *spellings]
    levels: dict[str, Level] = {}
    for minus_cases, text in sorted((-float(cases[at]), texts[at]) for at in np.flatnonzero(cases)):
        if text != UNREADABLE:
            before = levels.get(key := fold(text), Level(0, []))
            levels[key] = Level(before.cases - minus_cases, [*before.spellings, text][:_MOST_SPELLINGS])
    return dict(sorted(levels.items(), key=lambda item: (-item[1].cases, item[0])))


def levels_of(column: Column, rows: Rows, roles: Roles, numeric: bool) -> Levels | Drop:
    name, total = column.name, rows.sample.headcount()
    found = tally_levels(
        rows.reader, Field(name, "code" if numeric else "label", column.notation), rows.sample
    )
    wanted = reference_key(name, roles.references.get(name), found, rows.is_final)
    keys, small = list(found), small_below(total)
    if not roles.exact and len(keys) > 2:
        keys = [
            key
            for at, key in enumerate(keys)
            if key == wanted or (at < MOST_LEVELS and found[key].cases >= small)
        ]
    elif len(keys) > min(MOST_EXACT_LEVELS, max(2, total / 2)) and rows.is_final:
        raise Refusal(
            f'--feature "{clip(name)}" has {len(keys):,} different values, too many to give each an effect. '
            "Leave it out, turn it into a number, or use --keep, which pools the rare ones."
        )
    elif len(keys) == 2 and found[keys[1]].cases < FEWEST_NAMED and name not in roles.kept:
        return Drop(name, "nearly-same")
    pooled = total - sum(found[key].cases for key in keys)
    if len(keys) + (pooled >= small) < 2:
        return Drop(name, "same" if len(found) < 2 else "nearly-same" if keys else "scattered", len(found))

    named = sorted(filter(None, keys), key=float if numeric else str)
    listed = [*named, ""] if "" in keys else named
    if pooled >= small:
        pool = len(listed)
    else:  # a pool that is still small joins the reference
        pool = listed.index(keys[0] if wanted is None else wanted) if pooled > 1e-3 else -1
    return Levels(
        name=name,
        notation=column.notation,
        blank_listed="" in keys,
        labels=tuple(tidy(found[key].spellings[0]) for key in named),
        numeric=numeric,
        truths=next((pair for pair in _TRUTHS if set(pair) == set(found) - {""} == set(named)), None),
        spellings=tuple(tuple(found[key].spellings) for key in named),
        pool=pool,
    )


def reference_key(name: str, reference: str | None, found: dict[str, Level], must_exist: bool) -> str | None:
    if reference is None:
        return None
    key = "" if fold(reference) == BLANK and BLANK not in found else fold(reference)
    if key not in found and must_exist:
        options = nearest(reference, (level.spellings[0] or BLANK for level in found.values()))
        raise Refusal(f'--reference: no training row of "{clip(name)}" is "{clip(reference)}". {options}')
    return key if key in found else None
