"""A check is a function of the figures, with a stable code and a title that names its subject."""

from collections.abc import Callable
from typing import TypeVar

from reportgen.results import Figures, Finding, Status
from reportgen.wording.words import Words

Kind = TypeVar("Kind", bound=Figures)
Result = tuple[Status, str]
Check = Callable[[Kind], Finding | None]
LEAST_TEST_EVENTS = 50


def check(code: str, title: str) -> Callable[[Callable[[Kind, Words], Result | None]], Check[Kind]]:
    def titled(rule: Callable[[Kind, Words], Result | None]) -> Check[Kind]:
        return lambda figures: (
            Finding(code, title, *found) if (found := rule(figures, Words(figures))) else None
        )

    return titled
