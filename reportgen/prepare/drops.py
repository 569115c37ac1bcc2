"""Why a column is not in the model: the rule and its figure. `wording` has the sentences."""

from dataclasses import dataclass
from typing import Literal

# The codes of results.json. Several causes may share one.
Reason = Literal[
    "target", "identifier", "constant", "text", "date", "duplicate", "leak", "role", "excluded",
    "correlation", "rfe", "vif", "p-value",
]  # fmt: skip

REASONS: dict[str, Reason] = {
    "outcome": "target",
    **dict.fromkeys(("id", "key", "names-someone", "counts-rows", "masked"), "identifier"),
    **dict.fromkeys(("empty", "same", "nearly-same", "only-blanks"), "constant"),
    **dict.fromkeys(("free-text", "scattered", "mixture"), "text"),
    "date": "date",
    "follows": "duplicate",
    **dict.fromkeys(("gives-away", "named-after", "filled-later", "zero-until-later"), "leak"),
    **dict.fromkeys(("splits", "period", "count", "trials", "weight", "score"), "role"),
    **dict.fromkeys(("excluded", "not-named", "unused", "not-in-model"), "excluded"),
    "correlation": "correlation",
    **dict.fromkeys(("weak-alone", "weak-together"), "rfe"),
    "vif": "vif",
    "p-value": "p-value",
}


@dataclass(frozen=True)
class Drop:
    column: str
    cause: str  # a key of REASONS
    figure: float | None = None
    others: tuple[str, ...] = ()  # the columns, or the units, that it concerns

    @property
    def reason(self) -> Reason:
        return REASONS[self.cause]
