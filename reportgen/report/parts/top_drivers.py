"""The strongest drivers in a few words each, for the Summary."""

from reportgen.fitting.drivers import Driver, Group
from reportgen.language.numbers import percent
from reportgen.report.document import Block, Paragraph, ReportTable, Vector
from reportgen.report.parts.context import Context
from reportgen.results import Built
from reportgen.utils.text import clip

_MOST_DRIVERS, _LONGEST_LIST = 5, 46


def top_drivers(context: Context, figures: Built) -> Block:
    if not (drivers := strongest(figures.model.drivers)[:_MOST_DRIVERS]):
        return Paragraph(
            "No column showed a dependable link with the outcome, so there are no drivers to list."
        )
    ends = [_ends(driver) for driver in drivers]
    columns = [
        Vector("Driver", [clip(context.title(driver.name), 90) for driver in drivers]),
        Vector("More likely when", [high for high, _ in ends]),
        Vector("Less likely when", [low for _, low in ends]),
    ]
    rate = (
        f"the rate of {figures.nouns.events}"
        if figures.nouns.events
        else f"how many of those have {context.event}"
    )
    note = f"In brackets: {rate}. These are links, not proven causes. Each must be known before the outcome."
    return ReportTable("The strongest drivers", columns, note)


def strongest(drivers: list[Driver]) -> list[Driver]:
    """Those fit to be named on their own, in order of weight."""
    return [driver for driver in drivers if _stands_alone(driver)]


def _stands_alone(driver: Driver) -> bool:
    """A combination that only offsets its parts would read backwards without them."""
    return not (driver.could_be_chance or (driver.form == "combination" and driver.against_raw_rates))


def _ends(driver: Driver) -> tuple[str, str]:
    """The groups with the highest and lowest rate if the model agrees, else effect.

    A small group is named only if its effect is clear, and then before the nearest large one.
    """
    small: list[Group] = []
    if driver.form == "combination":
        ordered = sorted(driver.groups, key=lambda group: (group.label == "both") == (_estimate(driver) > 0))
    elif driver.effect:
        ordered = [group for group in driver.shown if not group.is_apart][
            :: 1 if driver.effect.estimate > 0 else -1
        ]
        if len(ordered) < 2:
            return ("higher", "lower") if driver.effect.estimate > 0 else ("lower", "higher")
        blank = [
            group for group in driver.groups if group.is_apart and group.effect and group.effect.is_clear
        ]
        ordered = _with_blank(ordered, blank)
    else:
        own = [
            group
            for group in driver.groups
            if not group.counted_under and (group.effect or group.is_reference)
        ]
        large = [group for group in own if group.rows >= 0.03 * sum(group.rows for group in own)]
        ordered = sorted(large if len(large) > 1 else own, key=lambda group: group.rate)
        if _estimate(ordered[-1]) <= _estimate(ordered[0]):
            ordered.sort(key=_estimate)
        else:
            small = [
                group for group in own if group.effect and group.effect.is_clear and group not in ordered
            ]
    low, high = ordered[0], ordered[-1]
    agrees = high.rate - low.rate > 0.1 * min(low.rate, 1 - low.rate)
    if not agrees:
        return _with_rate(high, agrees), _with_rate(low, agrees)
    return _down_to(high, small, 1), _down_to(low, small, -1)


def _down_to(end: Group, small: list[Group], side: int) -> str:
    """'G (50%), F (43%), E (38%)': from the furthest group beyond `end`, as many as fit."""
    beyond = [g for g in small if side * (g.rate - end.rate) > 0 and side * _estimate(g) > 0]
    names = [_with_rate(group, True) for group in sorted([*beyond, end], key=lambda g: -side * g.rate)]
    while len(names) > 1 and len(", ".join(names)) > _LONGEST_LIST:
        names.pop()
    return ", ".join(names)


def _with_rate(group: Group, agrees: bool) -> str:
    """Without it where the plain rates would seem to contradict the heading."""
    label = "blank" if group.is_blank else clip(group.label, 40)
    return f"{label} ({percent(group.rate)})" if agrees else f"{label}, all else equal"


def _estimate(group: Group | Driver) -> float:
    return group.effect.estimate if group.effect else 0


def _with_blank(ordered: list[Group], blank: list[Group]) -> list[Group]:
    """Being blank can matter more than any value."""
    below = [group for group in blank if group.rate < min(other.rate for other in ordered)]
    above = [group for group in blank if group.rate > max(other.rate for other in ordered)]
    return [*below, *ordered, *above]
