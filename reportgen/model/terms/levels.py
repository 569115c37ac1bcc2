"""A category."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, Self

import pyarrow as pa

from reportgen.intake import Notation
from reportgen.intake.columns.notation import bare_codes
from reportgen.language.messages import tr
from reportgen.model.expression import Blank, Branch, Choice, Field, Spelt
from reportgen.model.reader import Reader
from reportgen.model.terms.term import BLANK, OTHER, Grouped, Namer, Oddity
from reportgen.utils.arrays import Ints, Mask
from reportgen.utils.text import clip, fold

_BOOLEANS = ("true", "1", "1.0"), ("false", "0", "0.0")


@lru_cache(maxsize=4096)
def shown(label: str) -> str:
    """In quotes if it is spelt like one of our own groups, so that the two can be told apart."""
    return f"“{label}”" if fold(label) in (BLANK, OTHER) else label


@dataclass(frozen=True, kw_only=True)
class Levels(Grouped):
    """Its groups are the labels in order, then blank, then every other value."""

    form: Literal["levels"] = "levels"
    notation: Notation
    labels: tuple[str, ...]
    numeric: bool  # the labels are numbers, and match by value
    spellings: tuple[tuple[str, ...], ...]  # of each label in training
    truths: tuple[str, str] | None = None  # the folded labels that a database would store as true and false
    effects: tuple[float, ...] = ()
    blank_listed: bool  # training had enough blanks to give them an effect of their own
    blank_effect: float = 0.0
    other_effect: float = 0.0
    pool: int = (
        -1
    )  # the feature that unlisted values count under: a listed one, their own after those, or none

    def __post_init__(self) -> None:
        """A model gets passed around, so it keeps no value label of a level that is too rare to be listed."""
        if self.notation.labels and not self.numeric:
            listed = set(map(fold, self.labels))
            kept = tuple(pair for pair in self.notation.labels if fold(pair[1]) in listed)
            object.__setattr__(self, "notation", replace(self.notation, labels=kept or None))

    @property
    def field(self) -> Field:
        return Field(self.name, "code" if self.numeric else "label", self.notation)

    @property
    def fields(self) -> tuple[Field, ...]:
        return (self.field,)

    @property
    def aliases(self) -> dict[str, str]:
        """What other programs store in place of a level: its code, 1 for true, and 1.0 for 1 beside a blank."""
        labels = [] if self.numeric else [fold(label) for label in self.labels]
        whole = {label: label for label in labels if label.isdecimal()}
        if set(labels) == {"true", "false"}:
            whole = {"1": "true", "0": "false"}
        found = whole | {f"{digits}.0": label for digits, label in whole.items()}
        if self.truths:
            found |= {
                alias: label
                for label, aliases in zip(self.truths, _BOOLEANS, strict=True)
                for alias in aliases
            }
        for code, label in bare_codes(self.notation.labels).items() if labels else ():
            found |= dict.fromkeys([code, f"{code}.0"] if code.isdecimal() else [fold(code)], fold(label))
        return {alias: label for alias, label in found.items() if alias not in labels}

    def tests(self) -> list[Spelt]:
        aliases = self.aliases.items()
        field = self.field
        return [
            Spelt(field, label, seen, tuple(alias for alias, meant in aliases if meant == fold(label)))
            for label, seen in zip(self.labels, self.spellings, strict=True)
        ]

    def expression(self) -> Choice:
        effects = [*(self.effects or [0.0] * len(self.labels)), self.blank_effect, self.other_effect]
        return tuple(map(Branch, self.group_labels, [*self.tests(), Blank(self.field), None], effects))

    @property
    def group_labels(self) -> list[str]:
        return [*map(shown, self.labels), BLANK, OTHER]

    @property
    def blank_group(self) -> int:
        return len(self.labels)

    def groups(self, reader: Reader) -> Ints:
        return reader.branches(self.expression())

    @property
    def levels(self) -> list[str | None]:
        listed = self.group_labels[: len(self.labels) + self.blank_listed]
        return [*listed, OTHER] if self.pool == len(listed) else [*listed]

    @property
    def feature_of_group(self) -> list[int]:
        return [*range(len(self.labels)), self.blank_group if self.blank_listed else self.pool, self.pool]

    @property
    def group_effects(self) -> list[float]:
        return [*self.effects, self.blank_effect, self.other_effect]

    def with_effects(self, by_group: list[float]) -> Self:
        *listed, blank, other = by_group
        return replace(self, effects=tuple(listed), blank_effect=blank, other_effect=other)

    @property
    def unanswered_groups(self) -> list[int]:
        return [self.blank_group, self.blank_group + 1]

    def oddities(self, reader: Reader) -> Iterator[tuple[Oddity, Mask]]:
        groups = self.groups(reader)
        yield "rare or new", groups > self.blank_group
        if not self.blank_listed:
            yield "blank", groups == self.blank_group

    def describe(self, reader: Reader, label: Namer) -> pa.Array:
        name = label(self.name)
        phrases = [tr("{name}: {value}", name=name, value=clip(shown(level))) for level in self.labels]
        phrases += [tr("{name} is blank", name=name), tr("{name} is rare or new", name=name)]
        return pa.array(phrases).take(self.groups(reader))

    @property
    def is_consistent(self) -> bool:
        return len(self.labels) == len(self.spellings) == len(self.effects) == len(self.shares) - 2
