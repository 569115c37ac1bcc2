"""What every section starts from: the run, its words, and the parts that sheets share."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from reportgen.assessment.checks import reason
from reportgen.document import Operand
from reportgen.formats import Format
from reportgen.results import Run
from reportgen.text import tidy

Arguments = ParamSpec("Arguments")
Part = TypeVar("Part")


class Context:
    def __init__(self, run: Run) -> None:
        self.run, self.figures, self.settings = run, run.figures, run.settings
        self.event, self.non_event, self.label = run.figures.event, run.figures.non_event, run.figures.label
        self.action = tidy(run.settings.action).lower() or "contact"
        self.parts: dict[Hashable, Any] = {}

    def money(self, decimals: int = 0) -> Format:
        sign = tidy(self.settings.currency)
        return Format(decimals, prefix=f"{sign} " if sign[-1:].isalpha() else sign)

    def sample(self, name: str) -> str:
        """A sample as a heading names it."""
        if self.figures.job == "evaluate":
            return self.label(name)
        return {"train": "Training rows", "test": "Test rows", "new": "New rows"}[name]

    @property
    def judged(self) -> str:
        assert self.figures.judged is not None
        return self.figures.judged

    @property
    def cases(self) -> str:
        """The rows that the figures were measured on, as a sentence names them."""
        kind = {
            "test": "test cases",
            "train": "training cases (in-sample)",
            "new": "new cases with an outcome",
        }
        return (
            f"{self.figures.main.rows:,} {'cases' if self.figures.job == 'evaluate' else kind[self.judged]}"
        )

    @property
    def is_probability(self) -> bool:
        return self.figures.job != "evaluate" or self.run.rankings[self.judged].is_probability

    @property
    def stopped(self) -> bool:
        return self.run.verdict == "stop"

    def unless_stopped(self, finding: Operand) -> Operand:
        return f"Do not act on these scores. {reason(self.run.findings)}" if self.stopped else finding


def shared(
    make: Callable[Concatenate[Context, Arguments], Part],
) -> Callable[Concatenate[Context, Arguments], Part]:
    """Made once for each report, so that formulas on other sheets refer to the same cells."""

    @wraps(make)
    def once(context: Context, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Part:
        key = (make, arguments, *keywords.items())
        if key not in context.parts:
            context.parts[key] = make(context, *arguments, **keywords)
        part: Part = context.parts[key]
        return part

    return once
