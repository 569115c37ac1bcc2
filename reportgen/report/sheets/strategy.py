"""Strategy: how many to approve, and the bad rate and profit that follow."""

from reportgen.language.numbers import (
    COUNT,
    GENERAL,
    ONE_PLACE,
    PERCENT,
    THREE_PLACES,
    UNDEFINED,
    WHOLE_PERCENT,
)
from reportgen.report.document import (
    Axis,
    Block,
    Fields,
    Paragraph,
    ReportTable,
    Row,
    Section,
    Series,
    Stack,
    Vector,
    XYChart,
    value_of,
)
from reportgen.report.formula.functions import IF, ISNUMBER, pick, ratio
from reportgen.report.parts.context import Context, shared
from reportgen.report.parts.curves import share_axis
from reportgen.report.parts.live_strategy import PAST_APPROVALS, LiveStrategy, live_strategy
from reportgen.report.parts.workings import points, through
from reportgen.report.sheets.quality import segments_table
from reportgen.wording.facts import approved_among, describe_rule

_RATES = [step / 50 for step in range(5, 51)]
_IN_TABLE = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)


def section(context: Context) -> Section | None:
    if context.figures.strategy is None:
        return None
    live = live_strategy(context)
    priced = bool(value_of(live.costs.are_typed))
    inputs = [live.typed, live.costs.alarm, live.costs.miss]
    found = [live.cutoff, *filter(None, [live.points]), live.bad_rate]
    money = [live.profit, live.errors, live.best]
    chart, workings = bad_rate_chart(context)
    table = _by_rate(context, live)
    blocks: list[Block] = [
        Row(
            [Stack([Fields("Your figures", inputs), Fields("What they give", found + money)]), chart],
            only="workbook",
        ),
        Row(
            [Fields("The strategy", inputs + found + money if priced else inputs[:1] + found), chart],
            only="summary",
        ),
        ReportTable(table.title, table.columns, only="workbook"),
        ReportTable(table.title, table.columns[: None if priced else -1], only="summary"),
        *_swaps(context),
        *([segments_table(context)] if context.figures.segments and not context.figures.judged else []),
    ]
    basis = (
        f"Measured on {context.judged_cases}."
        if context.figures.judged
        else f"Expected from the scores of {approved_among(context.figures, context.words)}."
    )
    if context.figures.basis == "folds":
        basis += " The final model's own share at this cutoff can differ a little."
    return Section(
        name="Strategy",
        about="How many to approve, and what it earns",
        finding=context.unless_stopped(live.sentence),
        guide=f"{basis} {PAST_APPROVALS}",
        tip="Type in the marked cells.",
        blocks=blocks,
        workings=[live.lookup.table, Fields("Steps of the strategy", live.steps), *workings],
    )


@shared
def _curve(context: Context) -> tuple[ReportTable, ReportTable, ReportTable]:
    live, rate = live_strategy(context), Vector("Approval rate", _RATES, PERCENT)
    line = Vector("Line in the counts", live.line_at(rate), COUNT)
    bad_rate = Vector("Bad rate", live.approving(rate, line).bad_rate, PERCENT)
    marker = points("This strategy", [live.rate.reference], [IF(ISNUMBER(live.bad_rate), live.bad_rate, 0)])
    overall = points("Approving at random", [0, 1], [live.all_bads / live.total] * 2)
    return ReportTable("The strategy's chart", [rate, bad_rate, line]), marker, overall


def bad_rate_chart(context: Context) -> tuple[XYChart, list[ReportTable]]:
    curve, marker, overall = tables = _curve(context)
    chart = XYChart(
        "The bad rate rises as more are approved",
        f"The bad rate among the approved, by approval rate. {live_strategy(context).sentence.value}",
        share_axis("Share approved, safest first"),
        Axis(
            "Bad rate among the approved", PERCENT if overall.columns[1].values[0] < 0.1 else WHOLE_PERCENT, 0
        ),
        (
            through(overall, "At random", "dashed", "context"),
            Series("By score", curve.columns[0], curve.columns[1]),
            through(marker, "This strategy", "point", "accent"),
        ),
    )
    return chart, list(tables)


def _by_rate(context: Context, live: LiveStrategy) -> ReportTable:
    lines = _curve(context)[0].columns[2]
    rate = Vector("Approval rate", list(_IN_TABLE), WHOLE_PERCENT)
    found = [
        live.approving(rate.at(row), lines.at(_RATES.index(share))) for row, share in enumerate(_IN_TABLE)
    ]
    cutoffs = [
        pick(live.lookup.cutoffs, lines.at(_RATES.index(share))) if share < 1 else UNDEFINED
        for share in _IN_TABLE
    ]
    cutoff = Vector("Cutoff", cutoffs, THREE_PLACES if context.is_probability else GENERAL)
    in_points = [
        live.points_at(cutoff.at(row)) if share < 1 else UNDEFINED for row, share in enumerate(_IN_TABLE)
    ]
    columns = [
        *(rate, cutoff, *([Vector("In points", in_points, COUNT)] if live.points else [])),
        Vector("Approved", [each.cases for each in found], COUNT),
        Vector(
            "Bad among them",
            [each.bads for each in found],
            COUNT if value_of(live.all_bads) >= 100 else ONE_PLACE,
        ),
        Vector("Bad rate", [each.bad_rate for each in found], PERCENT),
        Vector("Profit", [each.profit for each in found], context.money()),
    ]
    return ReportTable("Other approval rates", columns)


def _swaps(context: Context) -> list[Block]:
    if (rule := context.figures.present_rule) is None:
        return []
    meanings = ("", "Declined today, approved by score", "Approved today, declined by score", "")
    rows = Vector(context.cases.capitalize(), [swap.rows for swap in rule.swaps], COUNT)
    bads = Vector("Expected bad" if rule.is_expected else "Bad", [swap.events for swap in rule.swaps], COUNT)
    groups = Vector("Group", [swap.group.capitalize() for swap in rule.swaps])
    columns = [
        groups,
        rows,
        bads,
        Vector("Bad rate", ratio(bads, rows), PERCENT),
        Vector("Meaning", meanings),
    ]
    return [
        ReportTable("Against today's policy, approving as many", columns),
        Paragraph(describe_rule(context.figures, context.words, context.settings.currency), small=True),
    ]
