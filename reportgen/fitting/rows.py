"""The rows that one model learns from."""

from dataclasses import dataclass

from reportgen.metrics.sample import Sample
from reportgen.model.reader import Reader
from reportgen.utils.cores import cached_property


@dataclass(frozen=True, eq=False)
class Rows:
    whole: Reader  # of the whole table
    sample: Sample
    is_final: bool = True  # not a fold, which may by luck lack a level that the analyst named

    @cached_property
    def reader(self) -> Reader:
        """Its arrays line up with the sample's."""
        return self.whole.at(self.sample.rows)

    @cached_property
    def size(self) -> float:
        """The independent cases that the likelihood counts."""
        return len(self.sample.rows) if self.sample.mass is None else float(self.sample.mass.sum())
