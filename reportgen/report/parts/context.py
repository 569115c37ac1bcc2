"""What every section starts from: the run, its words, and the parts that sheets share."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from reportgen.assessment.assess import unpriced
from reportgen.assessment.checks import reason, run_checks
from reportgen.config.settings import Settings
from reportgen.language.numbers import Format, money
from reportgen.metrics.ranking import Ranking
from reportgen.report.document import Operand
from reportgen.results import Applied, Built, Evaluated, Finding, FollowedUp, Run, Scored
from reportgen.wording.words import Words

Arguments = ParamSpec("Arguments")
Part = TypeVar("Part")


class Context:
    def __init__(self, run: Run) -> None:
        self.run, self.figures, self.settings = run, run.figures, run.settings
        self.built = run.figures if isinstance(run.figures, Built) else None
        self.scored = run.figures if isinstance(run.figures, Scored) else None
        self.evaluated = run.figures if isinstance(run.figures, Evaluated) else None
        self.words = words = Words(run.figures)
        self.event, self.non_event, self.label = words.event, words.non_event, words.label
        self.case, self.cases, self.events = words.case, words.cases, words.events
        self.outcome = words.outcome
        self.findings = run_checks(run.figures)  # again, in the report's language
        self.followed = run.figures if isinstance(run.figures, FollowedUp) else None
        self.applied = run.figures if isinstance(run.figures, Applied) else None
        self.action = words.action(run.settings.action)
        self.parts: dict[Hashable, Any] = {}

    def title(self, term: str) -> str:
        """A term of the model, in the reader's words for its columns."""
        terms = self.run.model.variables if self.run.model else ()
        return next(each.title(self.label) for each in terms if each.name == term)

    def finding(self, code: str) -> Finding:
        return next(finding for finding in self.findings if finding.code == code)

    def money(self, decimals: int = 0) -> Format:
        return money(self.settings.currency, decimals)

    @property
    def prices(self) -> Settings:
        """The settings that money figures may use."""
        return unpriced(self.settings) if self.figures.data.rate_in_doubt else self.settings

    def sample(self, name: str) -> str:
        """A sample as a heading names it."""
        if self.evaluated:
            return self.label(name)
        tested = "Held-out scores" if self.figures.basis == "folds" else "Test rows"
        return {"train": "Training rows", "test": tested, "new": "New rows"}[name]

    @property
    def judged(self) -> str:
        assert self.figures.judged is not None
        return self.figures.judged

    def ranking(self, sample: str | None = None) -> Ranking:
        return self.run.workings.scores[self.judged if sample is None else sample].ranking

    @property
    def judged_cases(self) -> str:
        """The cases that the figures were measured on, as a sentence names them."""
        kinds = {
            "test": "test {}",
            "folds": "{} (held out in turn)",
            "train": "training {} (in-sample)",
            "new": "new {} with an outcome",
            "outside": "{}",
        }
        weighted = " (weighted)" if self.figures.data.is_weighted else ""
        return f"{self.figures.main.rows:,} {kinds[self.figures.basis].format(self.cases)}{weighted}".replace(
            ") (", ", "
        )

    @property
    def is_probability(self) -> bool:
        return not self.evaluated or self.ranking().is_probability

    @property
    def stopped(self) -> bool:
        return self.run.verdict == "stop"

    def unless_stopped(self, finding: Operand) -> Operand:
        return f"Do not act on these scores. {reason(self.findings)}" if self.stopped else finding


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
