"""A check is a function of the figures, with a stable code and a title that names its subject."""

from collections.abc import Callable, Iterable

from reportgen.results import Figures, Finding, Status
from reportgen.text import listed

Result = tuple[Status, str]
LEAST_TEST_EVENTS = 50


def check(code: str, title: str) -> Callable[[Callable[[Figures], Result]], Callable[[Figures], Finding]]:
    return lambda rule: lambda figures: Finding(code, title, *rule(figures))


def named(figures: Figures, columns: Iterable[str]) -> str:
    return listed([figures.label(column) for column in columns])
