"""A check is a function of the figures, with a stable code and a title that names its subject."""

from collections.abc import Callable
from typing import TypeVar

from reportgen.results import Figures, Finding, Status
from reportgen.wording import Words

Kind = TypeVar("Kind", bound=Figures)
Result = tuple[Status, str]
Check = Callable[[Kind], Finding]
LEAST_TEST_EVENTS = 50


def check(code: str, title: str) -> Callable[[Callable[[Kind, Words], Result]], Check[Kind]]:
    return lambda rule: lambda figures: Finding(code, title, *rule(figures, Words(figures)))
