"""The Summary of a follow-up: whether acting worked, what it earned, and whether the model still holds."""

from reportgen.assessment.checks import advice, problems
from reportgen.language.numbers import COUNT, ONE_PLACE, PERCENT, UNDEFINED, WHOLE_PERCENT, percent
from reportgen.metrics.confusion import wilson
from reportgen.report.document import (
    Axis,
    Block,
    Callout,
    ColumnChart,
    ContentsList,
    Fields,
    KeyFigures,
    ReportTable,
    Row,
    Scalar,
    Section,
    Series,
    Stack,
    Tone,
    Vector,
)
from reportgen.report.formula.functions import IF, ISNUMBER, MAX, all_numbers, ratio
from reportgen.report.parts.codes import ADVICE, STATUSES
from reportgen.report.parts.context import Context
from reportgen.report.parts.inputs import AMOUNT
from reportgen.report.sheets.quality import checks_table
from reportgen.results import CampaignEffect, FollowedUp
from reportgen.wording.facts import EFFECTS, describe_effect


def section(context: Context) -> Section | None:
    if (figures := context.followed) is None:
        return None
    effect = figures.effect
    groups = {"Contacted": effect.contact, "Held back": effect.control}
    groups = {name: group for name, group in groups.items() if group.rows}
    rows = Vector(context.cases.capitalize(), [group.rows for group in groups.values()] or [0], COUNT)
    events = Vector(f"With {context.event}", [group.events for group in groups.values()] or [0], COUNT)
    rates = Vector("Rate", ratio(events, rows), PERCENT)
    table = ReportTable(
        "The two groups", [Vector("Group", list(groups) or ["Contacted"]), rows, events, rates]
    )
    finding, text, tone = _verdict(context, figures)
    blocks: list[Block] = [Callout(f"Verdict: {EFFECTS[effect.verdict].lower()}", text, tone)]
    workings = []
    if effect.difference is None:
        blocks.append(table)
    elif effect.aim is None:
        chart, whiskers = _chart(context, effect, table)
        blocks += [Callout("What was the aim?", context.finding("aim").message, "warn"), Row([chart, table])]
        workings.append(whiskers)
    else:
        chart, whiskers = _chart(context, effect, table)
        key_figures, money = _money(context, figures, rates)
        blocks += [KeyFigures(key_figures), Row([chart, Stack([table, money])])]
        workings.append(whiskers)
    blocks.append(_model(context, figures))
    blocks += [
        Callout(f"{STATUSES[f.status][0]}: {f.title.lower()}", f.message, STATUSES[f.status][1])
        for f in problems(context.findings)
        if f.code == "matched"
    ]
    return Section(
        name="Summary",
        about="Whether it worked",
        finding=finding,
        guide=f"The list of run {figures.campaign.run_id} is set against what happened afterwards.",
        tip="Type other costs in the marked cells." if workings and effect.aim else "",
        blocks=[*blocks, *([] if figures.judged else [checks_table(context)]), ContentsList()],
        workings=workings,
    )


def _verdict(context: Context, figures: FollowedUp) -> tuple[str, str, Tone]:
    """The finding, then the callout's text and tone."""
    effect, measured = figures.effect, describe_effect(figures, context.words)
    if effect.verdict == "unmeasured":
        return "Whether acting worked cannot be told.", context.finding("control").message, "warn"
    if effect.verdict == "unclear":
        text = f"{measured} That includes no effect at all. A larger control group would narrow it."
        return "The campaign made no clear difference.", text, "warn"
    if effect.verdict == "changed":
        way = "fewer" if (effect.difference or 0) < 0 else "more"
        changed = abs(effect.difference or 0) * figures.campaign.listed["contact"]
        return f"The campaign led to about {changed:,.0f} {way} {context.events}.", measured, "info"
    number = f"about {abs(effect.successes or 0):,.0f}"
    if effect.verdict == "harm":
        other = "more" if effect.aim == "fewer" else "fewer"
        text = f"{measured} The aim was {effect.aim}."
        return f"The campaign led to {number} {other} {context.events}.", text, "bad"
    return f"The campaign worked: {number} {effect.aim} {context.events}.", measured, "good"


def _money(context: Context, figures: FollowedUp, rates: Vector) -> tuple[list[Scalar], Fields]:
    effect, campaign, settings = figures.effect, figures.campaign, context.settings
    assert effect.low is not None and effect.high is not None
    cents, money = context.money(2), context.money()
    contacted, sign = campaign.listed["contact"], -1 if effect.aim == "fewer" else 1
    gained, out_of = (rates.at(0) - rates.at(1)) * sign, rates.at(1 if effect.aim == "fewer" else 0)
    cost = Scalar(
        settings.contact_cost,
        cents,
        f"Cost per {context.case}",
        f"{contacted:,} were contacted",
        "Contact_cost",
        AMOUNT,
    )
    worth = campaign.value_of_success if settings.event_value is None else settings.event_value
    value = Scalar(worth, cents, "Value of a success", "Gained or saved when it works", "Event_value", AMOUNT)
    least, most = sorted(end * sign * contacted for end in (effect.low, effect.high))
    verb = "Prevented" if effect.aim == "fewer" else "Brought about"
    successes = Scalar(
        gained * contacted, COUNT, verb, f"{context.events}; likely between {least:,.0f} and {most:,.0f}."
    )

    def profit(label: str, of: Scalar | float, note: str, name: str | None = None) -> Scalar:
        return Scalar(
            IF(all_numbers(cost, value), of * value - contacted * cost, UNDEFINED), money, label, note, name
        )

    assumed = campaign.assumed_success_rate
    note = f"Use it in the next plan{'' if assumed is None else f', in place of {percent(assumed)}'}."
    if effect.verdict != "worked":
        note = "Too unsure to plan with." if effect.verdict == "unclear" else "It brought no success."
    key_figures = [
        Scalar(
            (rates.at(0) - rates.at(1)) * 100, ONE_PLACE, "Difference in points", "Contacted less held back."
        ),
        successes,
        Scalar(
            IF(out_of > 0, MAX(0, gained / out_of), UNDEFINED),
            WHOLE_PERCENT,
            "Success rate",
            note,
            "Success_rate",
        ),
        profit("Profit", successes, "A best guess; its likely range is below.", "Profit"),
    ]
    spent = Scalar(IF(ISNUMBER(cost), contacted * cost, UNDEFINED), money, "Spent")
    ends = [
        profit("Profit, likely from", least, "The 95% interval"),
        profit("Profit, likely up to", most, ""),
    ]
    return key_figures, Fields("The money", [cost, value, spent, *ends])


def _chart(context: Context, effect: CampaignEffect, table: ReportTable) -> tuple[ColumnChart, ReportTable]:
    groups, rates = table.columns[0], table.columns[-1]
    ends = [wilson(group.events, group.rows) for group in (effect.contact, effect.control)]
    below = Vector(
        "Whisker below",
        [max(0.0, rate - low) for rate, (low, _) in zip(rates.values, ends, strict=True)],
        PERCENT,
    )
    above = Vector(
        "Whisker above",
        [max(0.0, high - rate) for rate, (_, high) in zip(rates.values, ends, strict=True)],
        PERCENT,
    )
    chart = ColumnChart(
        "The contacted against those held back",
        f"The rate in each group, with its 95% interval: {' and '.join(map(percent, rates.values))}.",
        Axis("Group"),
        Axis(f"Share with {context.event}", WHOLE_PERCENT, 0),
        (Series("Rate", groups, rates, "bar", "second", interval=(below, above)),),
    )
    return chart, ReportTable("Intervals of the two rates", [below, above])


def _model(context: Context, figures: FollowedUp) -> Callout:
    found = {finding.code: finding for finding in context.findings}
    messages = [
        found["still-ranks"].message,
        *(f.message for f in [found["calibration"]] if f.status == "warn"),
    ]
    todo = advice(context.findings)
    text = f"Judged only on {context.cases} whom nobody contacted. {' '.join(messages)}"
    return Callout(
        "Does the model still hold?",
        f"{ADVICE[todo]} {text}" if figures.judged else text,
        "warn" if todo == "refit" else "info",
    )
