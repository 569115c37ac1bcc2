"""The plan as formulas, which the Plan, Summary and Priority list sheets all read."""

from dataclasses import dataclass
from functools import cached_property

from reportgen.document import (
    Expr,
    Input,
    Operand,
    Scalar,
)
from reportgen.formats import (
    COUNT,
    GENERAL,
    ONE_PLACE,
    PERCENT,
    TEXT,
    UNDEFINED,
    Format,
)
from reportgen.formula.functions import (
    AND,
    IF,
    INT,
    ISNUMBER,
    MAX,
    OR,
    all_numbers,
    between,
    pick,
    shown,
    words,
)
from reportgen.sections.parts.context import Context, shared
from reportgen.sections.parts.workings import lookup_table, three_digits


@dataclass(frozen=True)
class Inputs:
    list_size: Scalar
    contacts: Scalar
    budget: Scalar
    cost: Scalar
    value: Scalar
    success: Scalar


def _inputs(context: Context) -> Inputs:
    plan, settings, action = context.figures.plan, context.prices, context.action
    cases = Input("Type a whole number of cases, 0 or more.", 0, 1e12, whole=True)
    money, share = Input("Type an amount, 0 or more.", 0, 1e15), Input("Type a share from 0% to 100%.", 0, 1)
    cents = context.money(2)
    return Inputs(
        Scalar(
            plan.list_size, COUNT, "Cases on the list", "All that you could choose from", "List_size", cases
        ),
        Scalar(
            plan.contacts, COUNT, f"Cases to {action}", "Taken from the highest score down", "Contacts", cases
        ),
        Scalar(None, cents, "Or a budget in money", "With a cost, replaces the line above", "Budget", money),
        Scalar(settings.contact_cost, cents, "Cost per case", f"To {action} one case", "Contact_cost", money),
        Scalar(
            settings.event_value,
            cents,
            "Value of a success",
            "Gained or saved when it works",
            "Event_value",
            money,
        ),
        Scalar(
            settings.success_rate,
            PERCENT,
            "Success rate",
            "Your guess: how often it works",
            "Success_rate",
            share,
        ),
    )


class LivePlan:
    """The plan's formulas. Each is guarded, so that no entry, blank or text gives an error."""

    def __init__(self, context: Context) -> None:
        self.context, self.inputs = context, (typed := _inputs(context))
        self.lookup = lookup = lookup_table(context, context.run.workings.plan_lookup)
        self.steps: list[Scalar] = []
        # Under a hundred events, whole numbers would hide the difference from random.
        self.events_format = (
            COUNT if context.figures.plan.list_size * context.figures.plan.event_rate >= 100 else ONE_PLACE
        )
        self.size = self._step(
            "List size in effect", IF(ISNUMBER(typed.list_size), MAX(0, typed.list_size), 0)
        )
        self.priced = self._step(
            "Money is typed (1 = yes)", IF(all_numbers(typed.cost, typed.value, typed.success), 1, 0)
        )
        self.has_money = self.priced.equals(1)
        self.worth = self._step(
            "Worth of one reached", IF(self.has_money, between(typed.success, 0, 1) * typed.value, 0)
        )
        self.rate = lookup.events.at(-1) / lookup.rows.at(-1)
        self.by_budget = IF(all_numbers(typed.budget, typed.cost), typed.cost > 0, False)
        wanted = IF(
            self.by_budget,
            INT(typed.budget / typed.cost + 1e-9),
            IF(ISNUMBER(typed.contacts), typed.contacts, 0),
        )
        self.contacts = Scalar(
            between(wanted, 0, self.size), COUNT, f"Cases to {context.action}", "At most the list"
        )
        event, money = context.event, context.money()
        reached = self._reached(self.contacts, "plan")
        self.reached = Scalar(
            reached, self.events_format, "Reached", f"Of those, with {event}", "Events_reached"
        )
        self.random = Scalar(
            self.contacts * self.rate, self.events_format, "Reached at random", "Without the scores"
        )
        note = "Successes × value, less the cost"
        self.profit = Scalar(
            self.profit_of(self.contacts, self.reached), money, "Expected profit", note, "Profit"
        )
        self.best, self.best_profit = self._best(money)

    def _step(self, label: str, formula: Expr) -> Scalar:
        self.steps.append(step := Scalar(formula, GENERAL, label))
        return step

    def measured(self, cases: Expr) -> Expr:
        """The same share of the measured rows as these cases are of the list."""
        return IF(self.size > 0, cases / self.size * self.lookup.rows.at(-1), 0)

    def _reached(self, cases: Expr, name: str) -> Expr:
        rows = self._step(f"Measured cases, {name}", self.measured(cases))
        return self.scaled(rows, self._step(f"Line in the counts, {name}", self.lookup.line_of_rows(rows)))

    def scaled(self, rows: Expr, line: Expr) -> Expr:
        return self.lookup.events_in_top(rows, line) * self.size / self.lookup.rows.at(-1)

    def profit_of(self, cases: Expr, reached: Expr, otherwise: Operand = UNDEFINED) -> Expr:
        return IF(self.has_money, reached * self.worth - cases * self.inputs.cost, otherwise)

    def _best(self, money: Format) -> tuple[Scalar, Scalar]:
        lookup = self.lookup
        chance = self._step(
            "Break-even chance", IF(self.worth > 0, three_digits(self.inputs.cost / self.worth), 2)
        )
        line = self._step("Lines that pay", lookup.lines_that_pay(chance))
        share = IF(line > 0, pick(lookup.rows, line) / lookup.rows.at(-1), 0)
        paying = self._step("Cases that pay", INT(share * self.size + 0.5))
        profit = self._step("Their profit", self.profit_of(paying, self._reached(paying, "best"), 0))
        note = "All whose chance covers the cost"
        return (
            Scalar(
                IF(self.has_money, IF(profit > 0, paying, 0), UNDEFINED),
                COUNT,
                "Best number",
                note,
                "Best_contacts",
            ),
            Scalar(
                IF(self.has_money, MAX(0, profit), UNDEFINED),
                money,
                "Profit at the best number",
                "",
                "Best_profit",
            ),
        )

    def spend(self) -> Scalar:
        cost = self.inputs.cost
        formula = IF(ISNUMBER(cost), self.contacts * cost, UNDEFINED)
        return Scalar(formula, self.context.money(), "Cost", "Cases × the cost of each")

    def break_even(self) -> Scalar:
        cost, value = self.inputs.cost, self.inputs.value
        needed = IF(self.reached * value > 0, self.contacts * cost / (self.reached * value), UNDEFINED)
        formula = IF(all_numbers(cost, value), needed, UNDEFINED)
        return Scalar(formula, PERCENT, "Break-even success rate", "Below this, the plan loses money")

    def recommendation(self) -> Expr:
        context, size = self.context, shown(self.size, COUNT)

        def top(cases: Scalar) -> Expr:
            if context.run.priorities.out_of:
                return words(f"{context.action.capitalize()} the top ", shown(cases), " of ", size, " cases")
            # These rows already have their outcomes, so the advice is for a list like them.
            return words("On a fresh list of ", size, f" such cases, {context.action} the top ", shown(cases))

        def about(cases: Scalar) -> Expr:
            return IF(cases >= 2, shown(cases, COUNT), shown(cases, ONE_PLACE))

        against = words(f" with {context.event}, against ", about(self.random), " at random")
        reach = words(top(self.contacts), " to reach about ", about(self.reached), against)
        limited = words(reach, ", for an expected profit of ", shown(self.profit), ".")
        otherwise = words("; the top ", shown(self.contacts), " would earn ", shown(self.profit), ".")
        worthwhile = ", all that are worth the cost, for an expected profit of "
        unlimited = words(top(self.best), worthwhile, shown(self.best_profit), otherwise)
        nothing = f"At these costs it does not pay to {context.action} any case."
        # The default tenth of the list is nobody's budget, so it never holds back the best number.
        untouched = self.inputs.contacts.equals(
            context.figures.plan.contacts if context.settings.contacts is None else -1
        )
        chosen = OR(self.by_budget, IF(untouched, False, True))
        priced = IF(self.best > 0, IF(AND(self.contacts <= self.best, chosen), limited, unlimited), nothing)
        return IF(self.has_money, priced, words(reach, IF(chosen, ".", ". That size is only an example.")))

    @cached_property
    def sentence(self) -> Scalar:
        return Scalar(self.recommendation(), TEXT, "The plan in words")


@shared
def live_plan(context: Context) -> LivePlan:
    return LivePlan(context)
