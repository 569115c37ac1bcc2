"""The choices of a stored run that another recipe might make differently."""

from dataclasses import dataclass

from reportgen.metrics.cutoffs import Cutoff
from reportgen.prepare.cases import Repeats


@dataclass(frozen=True)
class Replay:
    recipe: int
    cutoffs: list[Cutoff]
    repeats: Repeats | None
