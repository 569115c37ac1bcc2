"""A typed approval rate, and the formulas that follow it."""

from dataclasses import dataclass

from reportgen.language.numbers import COUNT, GENERAL, PERCENT, TEXT, UNDEFINED, digits_of
from reportgen.report.document import Expr, Scalar
from reportgen.report.formula.functions import ABS, IF, INT, ISNUMBER, LN, between, pick, shown, words
from reportgen.report.parts.context import Context, shared
from reportgen.report.parts.inputs import SHARE
from reportgen.report.parts.live_cutoff import error_costs
from reportgen.report.parts.workings import lookup_table

PAST_APPROVALS = (
    "The model knows only past approvals. Applicants who were turned down are not "
    "represented, so approving more widely than before may bring more losses than shown."
)


@dataclass(frozen=True)
class Approved:
    """Among the cases that the figures were measured on."""

    cases: Expr
    bads: Expr
    bad_rate: Expr
    profit: Expr


class LiveStrategy:
    def __init__(self, context: Context) -> None:
        strategy = context.figures.strategy
        assert strategy is not None
        lookup = lookup_table(context)
        self.context, self.lookup, self.costs = context, lookup, error_costs(context)
        money, built, chosen = context.money(), strategy.approval_rate, context.figures.cutoff.value
        self.total, self.all_bads = lookup.rows.at(-1), lookup.events.at(-1)
        self.typed = Scalar(
            built, PERCENT, "Approval rate", "The safest share, by score", "Approval_rate", SHARE
        )
        self.rate = Scalar(
            IF(ISNUMBER(self.typed), between(self.typed, 0, 1), built), PERCENT, "Approval rate in effect"
        )
        line = Scalar(self.line_at(self.rate), COUNT, "Line of the approval rate")
        found = self.approving(self.rate, line)
        # Several listed cutoffs can decline the same cases; the one that the report was made with stands first.
        cutoff = IF(ABS(self.rate - built) < 1e-9, chosen, pick(lookup.cutoffs, line))
        self.cutoff = Scalar(cutoff, GENERAL, "Cutoff", "Decline at this score or more", "Approval_cutoff")
        self.points = self._in_points(self.cutoff)
        self.bad_rate = Scalar(
            found.bad_rate,
            PERCENT,
            "Bad rate among the approved",
            f"The share with {context.event}",
            "Bad_rate",
        )
        self.profit = Scalar(
            found.profit, money, "Profit", "On the good, less the loss on the bad", "Approval_profit"
        )
        declined_goods = self.total - self.all_bads - found.cases + found.bads
        errors = IF(
            self.costs.are_typed, declined_goods * self.costs.alarm + found.bads * self.costs.miss, UNDEFINED
        )
        self.errors = Scalar(errors, money, "Cost of errors", "Good ones declined and bad ones approved")
        best = IF(self.costs.are_typed, 1 - pick(lookup.rows, self.costs.line) / self.total, UNDEFINED)
        self.best = Scalar(
            best, PERCENT, "Best rate, by the scores", "In one sample, a nearby rate may earn more"
        )
        self.sentence = Scalar(self._sentence(chosen), TEXT, "The strategy in words")
        self.steps = [self.rate, line, *self.costs.steps, self.sentence]

    def line_at(self, rate: Expr) -> Expr:
        return self.lookup.line_of_rows((1 - rate) * self.total)

    def approving(self, rate: Expr, line: Expr) -> Approved:
        cases = rate * self.total
        bads = self.all_bads - self.lookup.events_in_top(self.total - cases, line)
        profit = IF(
            self.costs.are_typed, (cases - bads) * self.costs.alarm - bads * self.costs.miss, UNDEFINED
        )
        return Approved(cases, bads, IF(rate > 0, bads / cases, UNDEFINED), profit)

    def points_at(self, cutoff: Expr) -> Expr | None:
        """The fewest whole points that are approved. None without a scorecard."""
        if not (scale := self.context.run.model and self.context.run.model.points):
            return None
        chance = between(cutoff, 1e-9, 1 - 1e-9)
        return INT(scale.offset + scale.factor * LN((1 - chance) / chance) + 1e-6) + 1

    def _in_points(self, cutoff: Expr) -> Scalar | None:
        if (formula := self.points_at(cutoff)) is None:
            return None
        return Scalar(formula, COUNT, "Cutoff in points", "Approve at this many or more", "Cutoff_points")

    def _sentence(self, chosen: float) -> Expr:
        context = self.context
        places = digits_of(chosen, 3 if context.is_probability else 2)
        line = words("decline at a score of ", shown(self.cutoff, places), " or more")
        if self.points:
            line = words("decline those under ", shown(self.points), " points")
        earns = "earns" if context.figures.judged else "should earn"
        money = words(
            f" On {context.words.count(context.run.workings.lookup.rows[-1])} like these, that {earns} ",
            *(
                shown(self.profit),
                ". The cost of its errors, against a perfect choice, is ",
                shown(self.errors),
                ".",
            ),
        )
        return words(
            *("Approve the safest ", shown(self.rate), f" of {context.cases}, and ", line, "."),
            IF(self.costs.are_typed, money, ""),
        )


@shared
def live_strategy(context: Context) -> LiveStrategy:
    return LiveStrategy(context)
