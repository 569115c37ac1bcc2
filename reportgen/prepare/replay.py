"""The choices of a stored run that another recipe might make differently."""

from dataclasses import dataclass

from reportgen.metrics.cutoffs import Cutoff


@dataclass(frozen=True)
class Replay:
    recipe: int
    cutoffs: list[Cutoff]

    @property
    def by_name_only(self) -> bool:
        """The first recipe knew repeated cases only by a column's name."""
        return self.recipe == 1
