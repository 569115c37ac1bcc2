"""The plan as formulas, which the Plan, Summary and Priority list sheets all read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.language.numbers import COUNT, GENERAL, ONE_PLACE, PERCENT, TEXT, THREE_PLACES, UNDEFINED
from reportgen.metrics.plan import TOLERANCE
from reportgen.report.document import Expr, Input, Operand, ReportTable, Scalar, Vector
from reportgen.report.formula.functions import (
    IF,
    INT,
    ISNUMBER,
    MAX,
    OR,
    all_numbers,
    between,
    how_many,
    pick,
    shown,
    words,
)
from reportgen.report.parts.context import Context, shared
from reportgen.report.parts.inputs import AMOUNT, SHARE
from reportgen.utils.arrays import Floats


@dataclass(frozen=True)
class Inputs:
    list_size: Scalar
    contacts: Scalar
    budget: Scalar
    cost: Scalar
    value: Scalar
    success: Scalar


def _inputs(context: Context) -> Inputs:
    plan, settings, action, case = context.figures.plan, context.prices, context.action, context.case
    whole = Input("Type a whole number, 0 or more.", 0, 1e12, whole=True)
    cents, cases = context.money(2), context.cases.capitalize()
    value = Scalar(
        settings.event_value,
        cents,
        "Value of a success",
        "Gained or saved when it works",
        "Event_value",
        AMOUNT,
    )
    if settings.value_column:
        note = f"A success is worth {context.label(settings.value_column)} × this"
        value = Scalar(settings.value_times, GENERAL, "Value multiplier", note, "Value_times", AMOUNT)
    contacts = plan.contacts if plan.size_is == "given" or plan.control else None
    return Inputs(
        Scalar(
            plan.list_size,
            COUNT,
            f"{cases} on the list",
            "All that you could choose from",
            "List_size",
            whole,
        ),
        Scalar(
            contacts,
            COUNT,
            f"Most that you can {action}",
            "Leave empty for the best number",
            "Contacts",
            whole,
        ),
        Scalar(None, cents, "Or a budget in money", "With a cost, replaces the line above", "Budget", AMOUNT),
        Scalar(settings.contact_cost, cents, f"Cost per {case}", f"To {action} one", "Contact_cost", AMOUNT),
        value,
        Scalar(
            settings.success_rate,
            PERCENT,
            "Success rate",
            "Your guess: how often it works",
            "Success_rate",
            SHARE,
        ),
    )


class Totals:
    """The list's running totals, read at any depth. A line is counted from 1."""

    def __init__(self, context: Context) -> None:
        running = context.run.workings.call_list.running
        self.cases = Vector(f"{context.cases.capitalize()} from the top", running.cases.tolist(), COUNT)

        def with_slope(header: str, totals: Floats) -> tuple[Vector, Vector]:
            slopes = np.diff(totals) / np.diff(running.cases)
            return Vector(header, totals.tolist(), ONE_PLACE), Vector(
                "Each of the next", [*slopes.tolist(), -1.0], THREE_PLACES
            )

        self.events = self.stakes = with_slope(f"Expected {context.outcome}", running.events)
        columns = [self.cases, *self.events]
        if context.settings.value_column:
            self.stakes = with_slope("Chance × value", running.stakes)
            columns += self.stakes
        self.table = ReportTable("Totals down the list", columns)

    def line(self, depth: Expr) -> Expr:
        # The nudge keeps a product such as 0.7 × 270 on its own line, however it was rounded.
        return how_many(self.cases.whole <= depth + 1e-6)

    def read(self, columns: tuple[Vector, Vector], depth: Expr, line: Expr) -> Expr:
        return pick(columns[0], line) + MAX(0, depth - pick(self.cases, line)) * pick(columns[1], line)


@dataclass(frozen=True)
class Reach:
    reached: Expr
    stake: Expr


class LivePlan:
    """The plan's formulas. Each is guarded, so that no entry, blank or text gives an error."""

    def __init__(self, context: Context) -> None:
        self.context, self.inputs, self.totals = context, (typed := _inputs(context)), Totals(context)
        plan, money, totals = context.figures.plan, context.money(), self.totals
        self.steps: list[Scalar] = []
        # Under a hundred events, whole numbers would hide the difference from random.
        self.events_format = COUNT if plan.list_size * plan.event_rate >= 100 else ONE_PLACE
        self.size = self._step(
            "List size in effect", IF(ISNUMBER(typed.list_size), MAX(0, typed.list_size), 0)
        )
        # A control group is drawn from the whole top, so only this many can be contacted.
        self.free = self._step("Not held back", self.size * (1 - (context.settings.control or 0)))
        self.priced = self._step(
            "Money is typed (1 = yes)", IF(all_numbers(typed.cost, typed.value, typed.success), 1, 0)
        )
        self.has_money = self.priced.equals(1)
        self.worth = self._step(
            "Worth of one reached", IF(self.has_money, between(typed.success, 0, 1) * typed.value, 0)
        )
        self.rate, self.average_stake = (
            each[0].at(-1) / totals.cases.at(-1) for each in (totals.events, totals.stakes)
        )

        lines = how_many(totals.stakes[1].whole >= MAX(0, typed.cost) / self.worth - TOLERANCE)
        paying = self._step("Lines that pay", IF(self.worth > 0, lines, 0))
        best = self._step(
            "Those that pay", INT(pick(totals.cases, paying + 1) / totals.cases.at(-1) * self.free + 0.5)
        )
        best_profit = self.profit_of(best, self._outcome(best, "best").stake)
        note = "All whose chance covers the cost"
        self.best = Scalar(IF(self.has_money, best, UNDEFINED), COUNT, "Best number", note, "Best_contacts")
        self.best_profit = Scalar(best_profit, money, "Profit at the best number", "", "Best_profit")

        by_budget = IF(all_numbers(typed.budget, typed.cost), typed.cost > 0, False)
        self.is_limited = OR(by_budget, ISNUMBER(typed.contacts))
        unlimited = IF(self.has_money, best, MAX(1, INT((self.size + 5) / 10)))
        wanted = IF(
            by_budget,
            INT(typed.budget / typed.cost + 1e-9),
            IF(ISNUMBER(typed.contacts), typed.contacts, unlimited),
        )
        label = f"{context.cases.capitalize()} to {context.action}"
        self.contacts = Scalar(
            between(wanted, 0, INT(self.free + 0.5)), COUNT, label, "From the top of the list"
        )
        found = self._outcome(self.contacts, "plan")
        self.stake = self._step("At stake among them", found.stake)
        self.reached = Scalar(
            found.reached,
            self.events_format,
            "Reached",
            f"Expected {context.events} among them",
            "Events_reached",
        )
        self.random = Scalar(
            self.contacts * self.rate, self.events_format, "Reached at random", "Without the scores"
        )
        note = "Successes × value, less the cost"
        self.profit = Scalar(
            self.profit_of(self.contacts, self.stake), money, "Expected profit", note, "Profit"
        )
        self.half = self._step("Half as many", INT(self.contacts / 2))
        half = self._outcome(self.half, "half")
        halved = words("By taking only the first ", shown(self.half, COUNT))
        self.half_profit = Scalar(
            self.profit_of(self.half, half.stake), money, "Profit on half the budget", halved
        )

    def _step(self, label: str, formula: Expr) -> Scalar:
        self.steps.append(step := Scalar(formula, GENERAL, label))
        return step

    def depth(self, cases: Expr) -> Expr:
        """How far down the totals so many contacts go."""
        return IF(self.free > 0, between(cases / self.free, 0, 1) * self.totals.cases.at(-1), 0)

    def outcome_at(self, depth: Expr, line: Expr) -> Reach:
        totals = self.totals
        scale = self.free / totals.cases.at(-1)
        return Reach(
            *(totals.read(columns, depth, line) * scale for columns in (totals.events, totals.stakes))
        )

    def _outcome(self, cases: Expr, name: str) -> Reach:
        depth = self._step(f"Depth in the totals, {name}", self.depth(cases))
        return self.outcome_at(depth, self._step(f"Line in the totals, {name}", self.totals.line(depth)))

    def profit_of(self, cases: Expr, stake: Expr, otherwise: Operand = UNDEFINED) -> Expr:
        return IF(self.has_money, stake * self.worth - cases * self.inputs.cost, otherwise)

    def spend(self) -> Scalar:
        cost = self.inputs.cost
        formula = IF(ISNUMBER(cost), self.contacts * cost, UNDEFINED)
        return Scalar(formula, self.context.money(), "Cost", "Their number × the cost of each")

    def break_even(self) -> Scalar:
        cost, value = self.inputs.cost, self.inputs.value
        needed = IF(self.stake * value > 0, self.contacts * cost / (self.stake * value), UNDEFINED)
        formula = IF(all_numbers(cost, value), needed, UNDEFINED)
        return Scalar(formula, PERCENT, "Break-even success rate", "Below this, the plan loses money")

    @staticmethod
    def about(events: Expr) -> Expr:
        return IF(events >= 2, shown(events, COUNT), shown(events, ONE_PLACE))

    def _recommendation(self) -> Expr:
        context, size, contacts = self.context, shown(self.size, COUNT), shown(self.contacts)
        if context.figures.plan.is_fresh:  # these rows already have their outcomes
            top = words(
                "On a fresh list of ", size, f" such {context.cases}, {context.action} the top ", contacts
            )
        elif context.figures.plan.control:
            top = words(
                f"{context.action.capitalize()} ", contacts, " from the top of ", size, f" {context.cases}"
            )
        else:
            top = words(
                f"{context.action.capitalize()} the top ", contacts, " of ", size, f" {context.cases}"
            )
        reach = words(
            top,
            " to reach about ",
            self.about(self.reached),
            f" {context.events}, against ",
            self.about(self.random),
            " at random",
        )
        held_back = ", with the control group," if context.figures.plan.control else ""
        priced = words(
            *(top, ", for an expected profit of ", shown(self.profit), ". "),
            IF(
                self.contacts.equals(self.best),
                f"Those{held_back} are all that are worth the cost.",
                words("The best number, ", shown(self.best), ", would earn ", shown(self.best_profit), "."),
            ),
            *(" Half of the plan would earn ", shown(self.half_profit), "."),
        )
        nothing = f"At these costs it does not pay to {context.action} any {context.case}."
        example = IF(self.is_limited, ".", ". That size is only an example.")
        return IF(self.has_money, IF(self.best > 0, priced, nothing), words(reach, example))

    @cached_property
    def sentence(self) -> Scalar:
        return Scalar(self._recommendation(), TEXT, "The plan in words")


@shared
def live_plan(context: Context) -> LivePlan:
    return LivePlan(context)


def control_sentence(context: Context) -> str:
    """How the reader will know whether it worked."""
    plan = context.figures.plan
    if plan.detectable is None:
        return (
            "To learn whether it works, have the analyst hold back a random control group, and follow it up."
        )
    rate = plan.events_reached / min(plan.contacts, plan.list_size)
    needed = plan.detectable / rate if rate else 1
    assumed = context.settings.success_rate
    if needed >= 1:
        reach = "more than any campaign could bring, so hold back more."
    elif assumed is not None and assumed < needed:
        reach = f"which takes a success rate of {needed:.0%}. At the {assumed:.0%} assumed, it may show nothing clear."
    else:
        reach = f"which takes a success rate of {needed:.0%}."
    forgone = (plan.profit or 0) * plan.control / min(plan.contacts, plan.list_size)
    price = f", which forgoes about {context.money().show(forgone)}" if forgone > 0 else ""
    return (
        f"Leave alone the {plan.control:,} drawn at random as a control group{price}. Then run follow-up. "
        f"Groups of this size can be relied on to show a change of {100 * plan.detectable:.1f} points or more, {reach}"
    )
