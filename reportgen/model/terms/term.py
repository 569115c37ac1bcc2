"""What every term of a model can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np
import pyarrow as pa

from reportgen.language.messages import Label
from reportgen.model.expression import Choice, Field
from reportgen.model.reader import Reader
from reportgen.utils.arrays import Floats, Ints, Mask

BLANK: str = Label("(blank)")
OTHER: str = Label("(rare or new)")
Feature = Floats | Mask
Oddity = Literal["rare or new", "blank", "unreadable", "outside the training range", "a code for unknown"]
Namer = Callable[[str], str]  # from a column's name to the reader's word for it


@dataclass(frozen=True, kw_only=True)
class Term(ABC):
    """One addend of the log-odds.

    Its *groups* divide the rows, for drift and for points. Its *features* are the columns of the regression,
    one for each of its `levels`; groups too small for an effect of their own share one.
    """

    name: str  # unique within a model
    average: float = 0.0  # contribution, over the training rows
    shares: tuple[float, ...] = ()  # of the training rows, in each group
    could_be_chance: bool = False

    has_reference: ClassVar[bool] = True  # its features add up to one, so one of them is left out

    @property
    @abstractmethod
    def fields(self) -> tuple[Field, ...]:
        """Its input columns."""

    @abstractmethod
    def expression(self) -> Choice:
        """Its contribution to the log-odds."""

    @property
    @abstractmethod
    def group_labels(self) -> list[str]: ...

    @abstractmethod
    def groups(self, reader: Reader) -> Ints: ...

    @property
    @abstractmethod
    def levels(self) -> list[str | None]:
        """A label for each feature, all different. A slope has None."""

    @abstractmethod
    def features(self, reader: Reader) -> list[Feature]: ...

    @abstractmethod
    def fitted(self, effects: Floats, sizes: Floats) -> Self:
        """With a coefficient for each feature. `sizes` are the features' training means."""

    @abstractmethod
    def describe(self, reader: Reader, label: Namer) -> pa.Array:
        """Each row's own value, as a reason gives it."""

    @property
    @abstractmethod
    def is_consistent(self) -> bool:
        """Whether its lists match each other, as those of a damaged file may not."""

    def describe_group(self, reader: Reader, label: Namer) -> pa.Array:
        """As `describe`, in words that many rows share."""
        return self.describe(reader, label)

    def title(self, label: Namer) -> str:
        return label(self.name)

    def oddities(self, reader: Reader) -> Iterator[tuple[Oddity, Mask]]:
        """The rows whose value training gave no effect of its own."""
        return iter(())

    def contributions(self, reader: Reader) -> Floats:
        return reader.values(self.expression())

    def pushes(self, reader: Reader) -> Floats:
        """How far it raises each row above the average, where that can be given as a reason."""
        return self.contributions(reader) - self.average


@dataclass(frozen=True, kw_only=True)
class Grouped(Term):
    """A term with one effect for each group."""

    neutral: tuple[str, ...] = ()  # levels that are given the average effect in place of their own

    @property
    @abstractmethod
    def feature_of_group(self) -> list[int]:
        """-1 for a group that training never met, which takes the average effect."""

    def feature_numbers(self, reader: Reader) -> Ints:
        return np.array(self.feature_of_group, np.int16).take(self.groups(reader))

    def features(self, reader: Reader) -> list[Feature]:
        numbers = self.feature_numbers(reader)
        return [(numbers == at) & (level not in self.neutral) for at, level in enumerate(self.levels)]

    def fitted(self, effects: Floats, sizes: Floats) -> Self:
        average = np.average(effects, weights=sizes)
        effects = np.where([level in self.neutral for level in self.levels], average, effects)
        return self.with_effects(np.append(effects, average)[self.feature_of_group].tolist())

    @property
    @abstractmethod
    def group_effects(self) -> list[float]: ...

    @abstractmethod
    def with_effects(self, by_group: list[float]) -> Self: ...

    @property
    def unanswered_groups(self) -> list[int]:
        """Those of a blank or an unknown value."""
        return []
