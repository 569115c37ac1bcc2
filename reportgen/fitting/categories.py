"""Which values of a category get an effect of their own."""

from dataclasses import dataclass

import numpy as np

from reportgen.errors import Refusal, nearest
from reportgen.fitting.rows import Rows
from reportgen.intake import Column
from reportgen.language.options import Option
from reportgen.metrics.sample import FEWEST_NAMED, Sample, small_below, tally
from reportgen.model.expression import Field
from reportgen.model.reader import UNREADABLE, Reader
from reportgen.model.terms import BLANK, Levels
from reportgen.prepare.drops import Drop
from reportgen.prepare.roles import Roles
from reportgen.utils.text import clip, fold, tidy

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
    levels, known = reader.levels(field)
    rows = tally(codes + 1, len(spellings) + 1, sample.counts)
    cases = sample.cases_by(levels, len(known))
    texts = ["", *spellings]
    spelt: dict[str, list[str]] = {}
    for _, text in sorted((-rows[at], texts[at]) for at in np.flatnonzero(rows)):
        if text != UNREADABLE:
            spelt.setdefault(fold(text), []).append(text)
    found = {key: Level(float(cases[known[key]]), same[:_MOST_SPELLINGS]) for key, same in spelt.items()}
    return dict(sorted(found.items(), key=lambda item: (-item[1].cases, item[0])))


def levels_of(column: Column, rows: Rows, roles: Roles, numeric: bool) -> Levels | Drop:
    name = column.name
    total = rows.sample.headcount()
    field = Field(name, "code" if numeric else "label", column.notation)
    found = tally_levels(rows.reader, field, rows.sample)
    wanted = reference_key(name, roles.references.get(name), found, rows.is_final)
    keys = list(found)
    small = small_below(total)
    if not roles.exact and len(keys) > 2:
        keys = [
            key
            for at, key in enumerate(keys)
            if key == wanted or (at < MOST_LEVELS and found[key].cases >= small)
        ]
    elif len(keys) > min(MOST_EXACT_LEVELS, max(2, total / 2)) and rows.is_final:
        raise Refusal(
            '"{column}" has {values} different values, too many for {feature} to give each an effect. Leave it '
            "out, turn it into a number, or use {keep}, which pools the rare ones.",
            column=clip(name),
            values=f"{len(keys):,}",
            feature=Option("feature"),
            keep=Option("keep"),
        )
    elif len(keys) == 2 and found[keys[1]].cases < FEWEST_NAMED and name not in roles.kept:
        return Drop(name, "nearly-same")
    levels, known = rows.reader.levels(field)
    is_listed = np.isin(np.arange(len(known)), [known[key] for key in keys])
    pooled = rows.sample.cases_among(~is_listed[levels])
    if len(keys) + (pooled >= small) < 2:
        return Drop(name, "same" if len(found) < 2 else "nearly-same" if keys else "scattered", len(found))

    named = sorted(filter(None, keys), key=float if numeric else str)
    listed = [*named, ""] if "" in keys else named
    if pooled >= small:
        pool = len(listed)
    elif pooled:  # a pool that is still small joins the reference
        pool = listed.index(keys[0] if wanted is None else wanted)
    else:
        pool = -1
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
        raise Refusal(
            '{reference} names "{level}", but no training row of "{column}" has that value. {options}',
            reference=Option("reference"),
            level=clip(reference),
            column=clip(name),
            options=options,
        )
    return key if key in found else None
