"""Plan: how many cases to act on, what that reaches, and what it earns."""

from reportgen.document import (
    Axis,
    Block,
    Column,
    Fields,
    Paragraph,
    Row,
    Scalar,
    Section,
    Series,
    Stack,
    Table,
    XYChart,
    value_of,
)
from reportgen.formats import (
    COUNT,
    ONE_PLACE,
    PERCENT,
    TEXT,
    UNDEFINED,
    percent,
)
from reportgen.formula.functions import IF, INT, ISNUMBER
from reportgen.sections.parts.context import Context
from reportgen.sections.parts.live_plan import LivePlan, live_plan
from reportgen.sections.parts.workings import points, through

_CHART_SHARES = [0, 0.0025, 0.005, 0.01, 0.015, 0.02, 0.03, *(step / 50 for step in range(2, 51))]
_TABLE_SHARES = [0.02, 0.1, 0.2, 0.3, 0.5, 1]


def section(context: Context) -> Section:
    plan = live_plan(context)
    typed, priced = plan.inputs, value_of(plan.has_money)
    inputs = [typed.list_size, typed.contacts, typed.budget, typed.cost, typed.value, typed.success]
    results = [
        plan.contacts,
        plan.reached,
        plan.random,
        plan.spend(),
        plan.profit,
        plan.break_even(),
        plan.best,
        plan.best_profit,
    ]
    chart, curve, chart_workings = _chart(context, plan)
    shares = _by_share(context, plan, curve)
    given = [typed.list_size, *([typed.cost, typed.value, typed.success] * priced)]
    blocks: list[Block] = [
        Row(
            [Stack([Fields("Your figures", inputs), Fields("What they give", results)]), chart],
            only="workbook",
        ),
        Row([Fields("The plan", [*given, *results[: None if priced else 3]]), chart], only="summary"),
        shares,
        Table(shares.title, shares.columns[: None if priced else -2], only="summary"),
        Paragraph(_assumptions(context, about_money=True), small=True, only="workbook"),
        Paragraph(_assumptions(context, about_money=bool(priced)), small=True, only="summary"),
        Paragraph(
            "These are the assumptions of this run. In the workbook they can be changed, so its figures may differ."
            + " A profit needs a cost, a value and a success rate, and not all were given." * (not priced),
            small=True,
            only="summary",
        ),
    ]
    steps = Fields("Steps of the plan", [*plan.steps, plan.sentence])
    return Section(
        name="Plan",
        about=f"How many to {context.action}, and what it earns",
        finding=context.unless_stopped(plan.sentence),
        guide=_guide(context),
        tip="Type in the marked cells. Profit appears once cost, value and success rate are all there.",
        blocks=blocks,
        workings=[plan.lookup.table, steps, curve, *chart_workings],
    )


def _guide(context: Context) -> str:
    if context.stopped:
        return "The figures below are for the record only."
    caution = " Use with care: see the verdict in the Summary." * (context.run.verdict == "care")
    return f"Working down from the highest score finds {context.event} sooner than chance does.{caution}"


def _by_share(context: Context, plan: LivePlan, curve: Table) -> Table:
    """A few lines of the chart's table."""
    at = [_CHART_SHARES.index(share) for share in _TABLE_SHARES]
    share, cases, _, reached, random = (
        Column(column.header, [column.at(line) for line in at], column.format) for column in curve.columns[:5]
    )
    money = context.money()
    cost = Column("Cost", IF(ISNUMBER(plan.inputs.cost), cases * plan.inputs.cost, UNDEFINED), money)
    profit = Column("Expected profit", plan.profit_of(cases, reached), money)
    return Table("Other sizes of plan", [share, cases, reached, random, cost, profit], only="workbook")


def _chart(context: Context, plan: LivePlan) -> tuple[XYChart, Table, list[Table | Fields]]:
    share = Column("Top share of the list", _CHART_SHARES, PERCENT)
    cases = Column(f"Cases to {context.action}", INT(share * plan.size + 0.5), COUNT)
    rows = plan.measured(cases)
    line = Column("Line in the counts", plan.lookup.line_of_rows(rows), COUNT)
    reached = Column(f"Reached with {context.event}", plan.scaled(rows, line), plan.events_format)
    random = Column("Reached at random", cases * plan.rate, plan.events_format)
    by_score = Column("Drawn, by score", plan.profit_of(cases, reached, reached), COUNT)
    by_chance = Column("Drawn, at random", plan.profit_of(cases, random, random), COUNT)
    marker = points("This plan", [plan.contacts.reference], [IF(plan.has_money, plan.profit, plan.reached)])
    best = points(
        "Best number", [IF(plan.has_money, plan.best, 0)], [IF(plan.has_money, plan.best_profit, 0)]
    )
    titles = ("Expected profit by size of plan", "Cases reached by size of plan")
    profit = f"Expected profit ({sign})" if (sign := context.money().prefix.strip()) else "Expected profit"
    title = Scalar(IF(plan.has_money, *titles), TEXT, "Title")
    measure = Scalar(IF(plan.has_money, profit, f"Reached with {context.event}"), TEXT, "Axis")
    chart = XYChart(
        title,
        f"What is reached or earned as more cases are taken, by score and at random. {plan.sentence.value}",
        Axis(f"Cases to {context.action}, highest scores first", COUNT, 0),
        Axis(measure, COUNT if value_of(plan.has_money) or max(reached.values) >= 10 else ONE_PLACE),
        (
            Series("At random", cases, by_chance, "dashed", "context"),
            Series("By score", cases, by_score),
            through(marker, "This plan", "point", "accent"),
            *([through(best, "Best number", "point", "second")] if value_of(plan.has_money) else []),
        ),
    )
    curve = Table("The plan's chart", [share, cases, line, reached, random, by_score, by_chance])
    return chart, curve, [marker, best, Fields("Words on the plan's chart", [title, measure])]


def _assumptions(context: Context, about_money: bool) -> str:
    rate = percent(context.figures.plan.event_rate)
    money = "The success rate is your assumption: the data cannot say whether acting works. "
    if context.run.workings.plan_lookup is not context.run.workings.lookup:
        basis = f"Figures are sums of the predicted probabilities, which expect {context.event} in {rate} of the list."
    else:
        basis = (
            f"Rates measured on {context.judged_cases} are scaled to the list, which is assumed to be like them, "
            f"with {context.event} in {rate}."
        )
        money += (
            "The best number goes by each case's chance. Measured profit is bumpy, so another size can show a little "
            "more by luck; where the curve is level, the smaller plan risks less. "
        )
    names = (
        "The Priority list sheet and scores.csv name the cases."
        if context.run.priorities.out_of and not context.settings.no_rows
        else "scores.csv names the cases."
        if context.run.priorities.out_of
        else "Every case in this file already has its outcome, so there is nobody to list: "
        "ask the analyst to score the current cases."
    )
    return f"{basis} {money * about_money}{names}"
