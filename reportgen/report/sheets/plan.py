"""Plan: how many cases to act on, what that reaches, and what it earns."""

from dataclasses import replace

from reportgen.language.numbers import (
    COUNT,
    ONE_PLACE,
    PERCENT,
    TEXT,
    UNDEFINED,
    percent,
)
from reportgen.report.document import (
    Axis,
    Block,
    Fields,
    Paragraph,
    ReportTable,
    Row,
    Scalar,
    Section,
    Series,
    Stack,
    Vector,
    XYChart,
    value_of,
)
from reportgen.report.formula.functions import IF, INT, ISNUMBER
from reportgen.report.parts.context import Context
from reportgen.report.parts.live_plan import LivePlan, control_sentence, live_plan
from reportgen.report.parts.workings import points, through
from reportgen.utils.text import count
from reportgen.wording.facts import describe_listing

_CHART_SHARES = [0, 0.0025, 0.005, 0.01, 0.015, 0.02, 0.03, *(step / 50 for step in range(2, 51))]
_TABLE_SHARES = [0.02, 0.1, 0.2, 0.3, 0.5, 1]


def section(context: Context) -> Section | None:
    if context.figures.strategy:
        return None
    plan = live_plan(context)
    typed, priced = plan.inputs, bool(value_of(plan.has_money))
    inputs = [typed.list_size, typed.contacts, typed.budget, typed.cost, typed.value, typed.success]
    reach = [plan.contacts, plan.reached, plan.random]
    money = [plan.spend(), plan.profit, plan.half_profit, plan.break_even(), plan.best, plan.best_profit]
    chart, curve, chart_workings = _chart(context, plan)
    shares = _by_share(context, plan, curve)
    given = [typed.list_size, typed.cost, typed.value, typed.success] if priced else [typed.list_size]
    # The summary has no cell to type in, so it never needs a marker for costs that are yet to come.
    printed = chart if priced else replace(chart, series=chart.series[:-1])
    unpriced = "" if priced else " A profit needs a cost, a value and a success rate, and not all were given."
    blocks: list[Block] = [
        Row(
            [Stack([Fields("Your figures", inputs), Fields("What they give", reach + money)]), chart],
            only="workbook",
        ),
        Row([Fields("The plan", given + reach + (money if priced else [])), printed], only="summary"),
        shares,
        ReportTable(shares.title, shares.columns[: None if priced else -2], only="summary"),
        Paragraph(_assumptions(context, about_money=True), small=True, only="workbook"),
        Paragraph(_assumptions(context, about_money=priced), small=True, only="summary"),
        Paragraph(
            "These are the assumptions of this run. In the workbook they can be changed, "
            f"so its figures may differ.{unpriced}",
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
        workings=[plan.totals.table, steps, curve, *chart_workings],
    )


def _guide(context: Context) -> str:
    if context.stopped:
        return "The figures below are for the record only."
    care = " Use with care: see the verdict in the Summary." if context.run.verdict == "care" else ""
    if context.figures.plan.is_fresh:
        return f"Every {context.case} in this file has its outcome, so ask the analyst to score the current ones.{care}"
    where = "scores.csv" if context.settings.no_rows else "The workbook's Priority list"
    return f"{where} names them. {control_sentence(context)}{care}"


def _by_share(context: Context, plan: LivePlan, curve: ReportTable) -> ReportTable:
    """A few lines of the chart's table."""
    at = [_CHART_SHARES.index(share) for share in _TABLE_SHARES]
    share, cases, _, reached, random, drawn = (
        Vector(column.header, [column.at(line) for line in at], column.format) for column in curve.columns[:6]
    )
    money = context.money()
    cost = Vector("Cost", IF(ISNUMBER(plan.inputs.cost), cases * plan.inputs.cost, UNDEFINED), money)
    profit = Vector(
        "Expected profit", [IF(plan.has_money, drawn.term(row), UNDEFINED) for row in range(len(at))], money
    )
    return ReportTable("Other sizes of plan", [share, cases, reached, random, cost, profit], only="workbook")


def _chart(context: Context, plan: LivePlan) -> tuple[XYChart, ReportTable, list[ReportTable | Fields]]:
    share = Vector("Top share of the list", _CHART_SHARES, PERCENT)
    cases = Vector(plan.contacts.label, INT(share * plan.free + 0.5), COUNT)
    depth = plan.depth(cases)
    line = Vector("Line in the totals", plan.totals.line(depth), COUNT)
    found = plan.outcome_at(depth, line)
    reached = Vector(f"Reached: {context.outcome}", found.reached, plan.events_format)
    random = Vector("Reached at random", cases * plan.rate, plan.events_format)
    by_score = Vector("Drawn, by score", plan.profit_of(cases, found.stake, reached), COUNT)
    by_chance = Vector("Drawn, at random", plan.profit_of(cases, cases * plan.average_stake, random), COUNT)
    marker = points("This plan", [plan.contacts.reference], [IF(plan.has_money, plan.profit, plan.reached)])
    # Without costs its marker lies off the chart, to the left.
    best = points(
        "Best number",
        [IF(plan.has_money, plan.best, -1 - plan.size)],
        [IF(plan.has_money, plan.best_profit, 0)],
    )
    titles = ("Expected profit by size of plan", "Reached by size of plan")
    profit = f"Expected profit ({sign})" if (sign := context.money().prefix.strip()) else "Expected profit"
    title = Scalar(IF(plan.has_money, *titles), TEXT, "Title")
    measure = Scalar(IF(plan.has_money, profit, reached.header), TEXT, "Axis")
    chart = XYChart(
        title,
        f"What is reached or earned as more {context.cases} are taken, by score and at random. {plan.sentence.value}",
        Axis(f"{plan.contacts.label}, from the top of the list", COUNT, 0),
        Axis(measure, COUNT if value_of(plan.has_money) or max(reached.values) >= 10 else ONE_PLACE),
        (
            Series("At random", cases, by_chance, "dashed", "context"),
            Series("By score", cases, by_score),
            through(marker, "This plan", "point", "accent"),
            through(best, "Best number", "point", "second"),
        ),
    )
    curve = ReportTable("The plan's chart", [share, cases, line, reached, random, by_score, by_chance])
    return chart, curve, [marker, best, Fields("Words on the plan's chart", [title, measure])]


def _assumptions(context: Context, about_money: bool) -> str:
    plan, settings = context.figures.plan, context.settings
    rate = percent(plan.event_rate)
    sentences = [f"Figures are sums of the list's own chances, which expect {context.event} in {rate} of it."]
    if plan.corrected:
        sentences.append(
            f"The scores were first turned into the rates that {context.judged_cases} really had."
        )
    if settings.value_column:
        sentences.append(f"The list is ranked by chance × {context.label(settings.value_column)}.")
    if plan.blank_values:
        sentences.append(f"The median stands in for {count(plan.blank_values, 'blank value')}.")
    if plan.key:
        sentences.append(describe_listing(plan, context.words))
    if plan.skipped:
        sentences.append(f"Skipped, and so neither listed nor counted: {context.words.count(plan.skipped)}.")
    if plan.control:
        sentences.append(
            "The control group is drawn from all of the top, so the figures are those of an average draw."
        )
    if context.figures.data.rate_in_doubt:
        sentences.append("The event rate is in doubt, so the cost was left empty: any profit would be too.")
    elif about_money:
        sentences.append(
            "The success rate is your assumption: only a control group can say whether acting works."
        )
    return " ".join(sentences)
