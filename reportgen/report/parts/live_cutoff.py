"""A typed cutoff and typed costs, and the formulas that follow them."""

from dataclasses import dataclass

from reportgen.language.numbers import COUNT, GENERAL, PERCENT, THREE_PLACES, UNDEFINED, Format, digits_of
from reportgen.report.document import Expr, Input, Matrix, Operand, Scalar
from reportgen.report.formula.functions import IF, ISNUMBER, MAX, all_numbers, pick, ratio, shown, words
from reportgen.report.parts.context import Context, shared
from reportgen.report.parts.inputs import AMOUNT
from reportgen.report.parts.workings import lookup_table, three_digits


@dataclass(frozen=True)
class Counts:
    """Four cells, or four columns, of a confusion matrix."""

    caught: Expr
    false_alarms: Expr
    missed: Expr
    cleared: Expr

    @property
    def flagged(self) -> Expr:
        return self.caught + self.false_alarms

    @property
    def total(self) -> Expr:
        return self.flagged + self.missed + self.cleared

    def rates(self) -> dict[str, Expr]:
        caught, alarms, missed, cleared = self.caught, self.false_alarms, self.missed, self.cleared
        return {
            "Sensitivity": caught / (caught + missed),
            "Precision": ratio(caught, caught + alarms),
            "Specificity": cleared / (cleared + alarms),
            "False positive rate": alarms / (cleared + alarms),
            "Negative predictive value": ratio(cleared, cleared + missed),
            "Accuracy": (caught + cleared) / self.total,
            "F1": 2 * caught / (2 * caught + alarms + missed),
        }


def matrix(
    context: Context, title: Operand, counts: tuple[Operand, Operand, Operand, Operand], named: bool = False
) -> Matrix:
    """From counts in the order of Counts."""
    labels = ("caught", "false alarms", "missed", "rightly passed over")
    names = (
        ("True_positives", "False_positives", "False_negatives", "True_negatives") if named else [None] * 4
    )
    caught, alarms, missed, cleared = (
        Scalar(count, COUNT, label, name=name)
        for count, label, name in zip(counts, labels, names, strict=True)
    )
    cells = ((caught, alarms), (missed, cleared))
    return Matrix(title, ("Flagged", "Not flagged"), (context.event, context.non_event), cells)


@dataclass(frozen=True)
class ErrorCosts:
    alarm: Scalar
    miss: Scalar
    are_typed: Expr
    line: Scalar  # of the lookup, where they add up to least
    steps: list[Scalar]


@shared
def error_costs(context: Context) -> ErrorCosts:
    settings, cents = context.prices, context.money(2)
    labels = (
        "Cost of a false alarm",
        f"Flagged, but {context.non_event}",
        "Cost of a miss",
        f"Not flagged, but {context.event}",
    )
    if context.figures.strategy:
        labels = (
            "Profit on a good one",
            "Lost if it is declined",
            "Loss on a bad one",
            "Lost if it is approved",
        )
    alarm = Scalar(settings.false_alarm_cost, cents, labels[0], labels[1], "False_alarm_cost", AMOUNT)
    miss = Scalar(settings.miss_cost, cents, labels[2], labels[3], "Miss_cost", AMOUNT)
    typed = IF(all_numbers(alarm, miss), alarm + miss > 0, False)
    chance = Scalar(
        IF(typed, three_digits(alarm / (alarm + miss)), 2), GENERAL, "Chance at which costs are equal"
    )
    line = Scalar(MAX(1, lookup_table(context).lines_that_pay(chance)), COUNT, "Line of the least cost")
    return ErrorCosts(alarm, miss, typed, line, [chance, line])


class LiveCutoff:
    def __init__(self, context: Context) -> None:
        self.context, chosen = context, context.figures.cutoff.value
        self.lookup = lookup = lookup_table(context)
        accepted = (
            Input("Type a probability from 0 to 1, such as 0.35.", 0, 1)
            if context.is_probability
            else Input("Type a score.", -1e300, 1e300)
        )
        self.typed = Scalar(
            chosen,
            GENERAL,
            "Cutoff",
            f"Flag every {context.case} that scores this or more",
            "Cutoff",
            accepted,
        )
        wanted = IF(ISNUMBER(self.typed), self.typed, chosen)
        self.line = Scalar(lookup.line_of_cutoff(wanted), COUNT, "Line of the cutoff")
        note = (
            "Three decimals are exact; more are rounded up"
            if context.is_probability
            else "The next listed score"
        )
        self.in_effect = Scalar(pick(lookup.cutoffs, self.line), GENERAL, "Cutoff in effect", note)
        self.places: Format = digits_of(chosen, 3 if context.is_probability else 2)
        caught, alarms, missed = self._counts_at(self.line)
        cleared = lookup.rows.at(-1) - lookup.events.at(-1) - alarms
        title = words("At a cutoff of ", shown(self.in_effect, self.places))
        self.matrix = matrix(context, title, (caught, alarms, missed, cleared), named=True)
        self.counts = Counts(*self.matrix.cells[0], *self.matrix.cells[1])

    def _counts_at(self, line: Expr) -> tuple[Expr, Expr, Expr]:
        caught = pick(self.lookup.events, line)
        return caught, pick(self.lookup.rows, line) - caught, self.lookup.events.at(-1) - caught

    def rates(self) -> list[Scalar]:
        event, non_event = self.context.event, self.context.non_event
        meanings = {
            "Sensitivity": f"Of {event}, the share caught (recall)",
            "Precision": f"Of the flagged, the share with {event}",
            "Specificity": f"Of {non_event}, the share passed over",
            "False positive rate": f"Of {non_event}, the share flagged",
            "Negative predictive value": f"Of the unflagged, the share with {non_event}",
            "Accuracy": f"Of all {self.context.cases}, the share called right",
            "F1": "Sensitivity and precision in one; 1 is best",
        }
        return [
            Scalar(formula, THREE_PLACES if name == "F1" else PERCENT, name, meanings[name])
            for name, formula in self.counts.rates().items()
        ]

    def sentence(self) -> Expr:
        counts = self.counts
        return words(
            *("A cutoff of ", shown(self.in_effect, self.places), " flags ", shown(counts.flagged, COUNT)),
            *(f" of {self.context.judged_cases}. It catches ", shown(counts.caught), " of the "),
            *(shown(counts.caught + counts.missed, COUNT), f" with {self.context.event}, and raises "),
            *(
                shown(counts.false_alarms),
                IF(counts.false_alarms.equals(1), " false alarm.", " false alarms."),
            ),
        )

    def costs(self) -> tuple[list[Scalar], list[Scalar]]:
        """The inputs and results, and the steps between them."""
        lookup, money, costs = self.lookup, self.context.money, error_costs(self.context)
        alarm, miss, typed, line = costs.alarm, costs.miss, costs.are_typed, costs.line

        def total(label: str, at: Expr, note: str, name: str | None = None) -> Scalar:
            _, alarms, missed = self._counts_at(at)
            return Scalar(IF(typed, alarms * alarm + missed * miss, UNDEFINED), money(), label, note, name)

        least = IF(typed, pick(lookup.cutoffs, line), UNDEFINED)
        results = [
            total(
                "Total cost at your cutoff", self.line, f"Over the {self.context.judged_cases}", "Total_cost"
            ),
            Scalar(
                least,
                GENERAL,
                "Least-cost cutoff",
                f"Expected to cost least on new {self.context.cases}",
                "Least_cost_cutoff",
            ),
            total("Total cost there", line, "A neighbour may cost a little less by luck"),
        ]
        if self.context.figures.strategy:  # its sheet holds the two costs
            return results, [self.line]
        return [alarm, miss, *results], [self.line, *costs.steps]


@shared
def live_cutoff(context: Context) -> LiveCutoff:
    return LiveCutoff(context)
