"""Drivers: what goes with the outcome, in the data's own words and units."""

import math
from dataclasses import dataclass, replace

from reportgen.fitting.drivers import Driver, Effect, Group
from reportgen.intake.order import natural_order
from reportgen.language.messages import listed
from reportgen.language.numbers import (
    COUNT,
    GENERAL,
    PERCENT,
    TWO_PLACES,
    WHOLE_PERCENT,
    percent,
    plain,
    significant,
)
from reportgen.model.terms import BLANK, OTHER
from reportgen.report.document import (
    Axis,
    BarChart,
    Operand,
    Paragraph,
    ReportTable,
    Row,
    RowStyle,
    Section,
    Series,
    Vector,
)
from reportgen.report.parts.context import Context
from reportgen.report.parts.effect_charts import effect_charts
from reportgen.report.parts.top_drivers import strongest
from reportgen.report.sheets.model import coefficient_table, odds
from reportgen.utils.text import clip

_LONGEST_NAME = 150  # a combination has two names and two values
_MOST_BARS = 14
_FLIPPED = ". Other drivers explain why the plain rate points the other way"
_COULD_BE_CHANCE = "Could be chance: among so many columns, one this good may be luck"
_COMBINED = "These hold outside its combinations; within one, multiply by its odds ratio too"
_OFFSETS = ". That only takes back part of those effects, as its own rate shows"
_VAGUE = math.log(10)  # an interval so wide shows nothing either way
_WIDEST = math.log(1000)  # odds ratios beyond this are drawn at the edge


@dataclass(frozen=True)
class _DriverLine:
    label: str
    style: RowStyle
    group: Group | None = None
    odds: tuple[Operand, Operand, Operand] = (None, None, None)
    words: str = ""


def section(context: Context) -> Section | None:
    if context.built is None:
        return None
    about = "What goes with the outcome"
    if not (drivers := context.built.model.drivers):
        text = "The Model sheet lists each column that was tried, and why it was left out."
        finding = f"No column has a dependable link with {context.event}."
        return Section(
            "Drivers", about, finding, "There is nothing to rank.", [Paragraph(text, only="workbook")]
        )
    dependable = [driver for driver in drivers if not driver.could_be_chance]
    top = [_in_a_list(context, driver) for driver in strongest(drivers)[:3]]
    importance, weights = _importance_chart(context, drivers)
    ratios, effects = _odds_chart(context, dependable or drivers)
    pictures, picture_workings = effect_charts(context, dependable)
    return Section(
        name="Drivers",
        about=about,
        finding=f"What says most about {context.event}: {listed(top)}."
        if top
        else "Each link here could be chance.",
        guide=(
            f"An odds ratio compares {context.cases} that are otherwise alike: above 1 means more likely, below 1 "
            "less. These are links in the training rows, not proven causes."
        ),
        blocks=[Row([importance, *ratios]), _table(context, drivers), *pictures],
        workings=[weights, effects, *picture_workings],
    )


def _in_a_list(context: Context, driver: Driver) -> str:
    """A combination has an "and" of its own."""
    title = context.title(driver.name)
    return f"“{clip(title, 90)}”" if driver.form == "combination" else context.label(driver.name)


def _change(effect: Effect, whose: str = "") -> str:
    """With the change in chance, if told `whose` it is."""
    if not effect.is_clear:
        return "too few to be sure" if effect.high - effect.low > _VAGUE else "no clear difference"
    ratio = math.exp(min(effect.estimate, _WIDEST))
    if abs(effect.estimate) >= _WIDEST:
        change = f"over 1,000 times {'higher' if ratio > 1 else 'lower'}"
    elif ratio >= 1.9:
        change = f"{ratio:,.{int(ratio < 10)}f} times as high"
    else:
        change = f"{percent(abs(ratio - 1))} {'higher' if ratio > 1 else 'lower'}"
    average = f"; {whose} from {percent(effect.before)} to {percent(effect.after)}" if whose else ""
    return f"odds {change}{average}"


def _step(driver: Driver) -> str:
    """'20 higher', '20 higher, up to 500' for an effect that levels off, or '1 rather than 0'."""
    assert driver.step is not None
    labels = [group.label for group in driver.groups if not group.is_apart]
    if labels == ["0", "1"]:
        return "1 rather than 0"
    ends = (("from", driver.floor), ("up to", driver.ceiling))
    span = " ".join(f"{side} {plain(end)}" for side, end in ends if end is not None)
    return f"{plain(driver.step)} higher, {span}" if span else f"{plain(driver.step)} higher"


def _in_reading_order(driver: Driver) -> list[Group]:
    """Bands, and levels with an order of their own, run upward. Among other levels, the reference comes first."""
    if driver.form == "combination":
        return driver.groups[:1]
    if driver.form != "levels":
        return driver.shown
    named = natural_order([group.label for group in driver.groups if group.label not in (BLANK, OTHER)])
    if named is None:
        return sorted(driver.groups, key=lambda group: not group.is_reference)
    return sorted(driver.groups, key=lambda group: [*named, BLANK, OTHER].index(group.label))


def _compared(context: Context, driver: Driver) -> str:
    """The cases that a group's change in chance is worked out on. They are not the group's own."""
    if reference := next((group for group in driver.groups if group.is_reference), None):
        return f"for the “{clip(reference.label, 24)}” group, that is"
    return f"for {context.cases} with an ordinary value, that is"


def _joined(group: Group) -> str:
    kinds = {BLANK: "a blank", OTHER: "a rare value"}
    parts = [f"{rows:,} with {kinds[label]}" for label, rows in group.joined.items()]
    return f"Includes {listed(parts)}" if parts else ""


def _lines(context: Context, driver: Driver, combined: set[str]) -> list[_DriverLine]:
    table, name = coefficient_table(context), context.title(driver.name)

    def ratios(effect: Effect, step: float = 1) -> tuple[Operand, Operand, Operand]:
        ends = (
            column.at(table.lines[effect.coefficient]) for column in (table.estimate, table.low, table.high)
        )
        value, low, high = (odds(end if step == 1 else end * step) for end in ends)
        return value, low, high

    def sentence(opening: str, effect: Effect, flipped: bool, whose: str) -> str:
        # Beside a combination, this effect is not the whole change, so no average is promised.
        text = opening + _change(effect, "" if driver.name in combined else whose)
        return text[0].upper() + text[1:] + (_FLIPPED if flipped else "")

    remarks = [_COULD_BE_CHANCE] if driver.could_be_chance else []
    remarks += [_COMBINED] if driver.name in combined else []
    if driver.effect and driver.step:
        remarks.insert(
            0, sentence(f"{_step(driver)}: ", driver.effect, driver.against_raw_rates, "on average")
        )
        lines = [_DriverLine(name, "group", None, ratios(driver.effect, driver.step), ". ".join(remarks))]
    elif driver.effect:
        words = f"Where both hold, on top of their own effects: {_change(driver.effect)}"
        words += _OFFSETS if driver.against_raw_rates else ""
        return [_DriverLine(name, "group", driver.groups[0], ratios(driver.effect), words)]
    else:
        lines = [_DriverLine(name, "group", words=". ".join(remarks))]
    for group in _in_reading_order(driver):
        figures: tuple[Operand, Operand, Operand] = (None, None, None)
        if group.effect:
            opening, figures = "Against a typical value: " if driver.effect else "", ratios(group.effect)
            words = sentence(opening, group.effect, group.against_raw_rates, _compared(context, driver))
        elif group.is_reference:
            words, figures = "The others are compared with this", (1, None, None)
        elif group.is_neutral:
            words = "Counts as the average, though it did better"
        else:
            others = listed([context.title(other) for other in group.counted_under], 2)
            words = f"Counted under {others}" if others else ""
        words = ". ".join(filter(None, [words, _joined(group)]))
        lines.append(_DriverLine(clip(group.label), "member", group, figures, words))
    return lines


def _table(context: Context, drivers: list[Driver]) -> ReportTable:
    assert context.built is not None
    combined = {name for pairing in context.built.model.combinations for name in pairing.variables}
    lines = [line for driver in drivers for line in _lines(context, driver, combined)]
    ratios = [
        Vector(header, [line.odds[at] for line in lines], TWO_PLACES)
        for at, header in enumerate(("Odds ratio", "At least", "At most"))
    ]
    for column in ratios:
        column.formats = [significant(v, 2) if isinstance(v, float) else TWO_PLACES for v in column.values]
    columns = [
        Vector("Driver", [line.label for line in lines]),
        Vector(
            context.cases.capitalize(), [line.group.rows if line.group else None for line in lines], COUNT
        ),
        Vector(f"With {context.event}", [line.group.rate if line.group else None for line in lines], PERCENT),
        *ratios,
        Vector("In words, all else equal", [line.words for line in lines]),
    ]
    note = (
        "At least and at most give the 95% interval. Odds are not chances, so each line also says how the "
        f"average chance of the {context.cases} it is compared with would move if only that one thing changed."
    )
    return ReportTable(
        "Each driver, strongest first", columns, note, {at: line.style for at, line in enumerate(lines)}
    )


def _importance_chart(context: Context, drivers: list[Driver]) -> tuple[BarChart, ReportTable]:
    top = drivers[:_MOST_BARS]
    marks = {False: "", True: " (could be chance)"}
    names = Vector(
        "Driver", [clip(context.title(d.name), _LONGEST_NAME) + marks[d.could_be_chance] for d in top]
    )
    weights = Vector("Weight", [driver.importance for driver in top], WHOLE_PERCENT)
    chart = BarChart(
        "How much each driver moves the score",
        f"Drivers by weight. The strongest is {names.values[0]}, with {percent(top[0].importance)}.",
        Axis("Driver"),
        Axis("Share of the model's weight", WHOLE_PERCENT, 0),
        (Series("Weight", names, weights, "bar"),),
    )
    return chart, ReportTable("Weight of the drivers", [names, weights])


def _odds_chart(context: Context, drivers: list[Driver]) -> tuple[list[BarChart], ReportTable]:
    found: list[tuple[float, str, Effect]] = []
    for driver in drivers:
        name, rows = clip(context.label(driver.name), 30), sum(group.rows for group in driver.groups)
        if driver.effect and not driver.step:
            weight = abs(driver.effect.estimate) * math.sqrt(driver.groups[0].rows / rows)
            found.append((weight, clip(context.title(driver.name), _LONGEST_NAME), driver.effect))
        elif driver.effect:
            found.append((abs(driver.effect.estimate), f"{name}: {_step(driver)}", driver.effect))
        base = next((f" vs {clip(group.label, 36)}" for group in driver.groups if group.is_reference), "")
        for group in driver.groups:
            if group.effect:  # a large effect on a handful of cases matters less
                weight = abs(group.effect.estimate) * math.sqrt(group.rows / rows)
                found.append((weight, f"{name}: {clip(group.label, 36)}{base}", group.effect))
    found = [item for item in found if item[2].is_clear and abs(item[2].estimate) < _WIDEST] or found
    top = sorted(sorted(found, key=lambda item: -item[0])[:_MOST_BARS], key=lambda item: -item[2].estimate)
    values, lows, highs = (
        [math.exp(max(-_WIDEST, min(_WIDEST, getattr(effect, end)))) for _, _, effect in top]
        for end in ("estimate", "low", "high")
    )
    names, ratios = Vector("Change", [label for _, label, _ in top]), Vector("Odds ratio", values, TWO_PLACES)
    below = Vector(
        "Whisker below", [value - low for value, low in zip(values, lows, strict=True)], TWO_PLACES
    )
    above = Vector(
        "Whisker above", [high - value for value, high in zip(values, highs, strict=True)], TWO_PLACES
    )
    ratios.formats = [significant(value, 2) for value in values]
    chart = BarChart(
        "The effects that matter most, as odds ratios",
        "The clearest odds ratios, with their 95% intervals. The table has the rest, and any beyond 1,000 times.",
        Axis("Change"),
        Axis("Odds ratio: left of 1 less likely, right of 1 more", GENERAL, log=True),
        (Series("Odds ratio", names, ratios, "bar"),),
        (below, above),
    )
    # A native chart cannot set values clear of its whiskers, so there they follow the names.
    figures = (significant(value, 2).show(value) for value in values)
    valued = Vector(
        "Change", [f"{label}  ({figure})" for (_, label, _), figure in zip(top, figures, strict=True)]
    )
    native = replace(chart, series=(Series("Odds ratio", valued, ratios, "bar"),), only="workbook")
    return [native, replace(chart, only="summary")], ReportTable(
        "The odds ratios drawn", [valued, ratios, below, above]
    )
