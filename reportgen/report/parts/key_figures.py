"""The Summary's headline and its four large numbers. They all speak of one size of list."""

from reportgen.language.numbers import (
    COUNT,
    ONE_PLACE,
    PERCENT,
    THREE_PLACES,
    TWO_PLACES,
    UNDEFINED,
    percent,
    share_format,
)
from reportgen.report.document import Operand, Scalar, value_of
from reportgen.report.formula.functions import IF, ISNUMBER, ratio, shown, words
from reportgen.report.parts.context import Context
from reportgen.report.parts.decile_table import decile_table, top_part
from reportgen.report.parts.live_plan import live_plan
from reportgen.report.parts.live_strategy import live_strategy
from reportgen.wording.facts import approved_among


def headline_figures(context: Context) -> tuple[Operand, list[Scalar]]:
    if context.stopped:
        return "Do not act on these scores: they failed a check.", [
            *_for_the_record(context),
            _quality(context),
        ]
    headline, figures = _of_strategy(context) if context.figures.strategy else _of_plan(context)
    return headline, [*figures, _quality(context)]


def _quality(context: Context) -> Scalar:
    if context.figures.judged or context.scored is None:
        return Scalar(
            context.figures.main.auc,
            TWO_PLACES,
            "Ranking quality (AUC)",
            "0.50 is a coin toss and 1.00 is perfect.",
        )
    shift = context.scored.drift[0]
    if shift.status == "too few":
        return Scalar(
            UNDEFINED, THREE_PLACES, "Shift in the scores (PSI)", f"Too few {context.cases} to judge by."
        )
    note = "Under 0.10 is stable; over 0.25 has shifted."
    if context.scored.drift_rows.which == "built":
        note = "Of the build's own rows: none here is new."
    return Scalar(shift.psi, THREE_PLACES, "Shift in the scores (PSI)", note)


def _for_the_record(context: Context) -> list[Scalar]:
    figures = context.figures
    if figures.judged is None:
        return [
            Scalar(figures.rows.new, COUNT, f"{context.cases.capitalize()} scored", "Each is in scores.csv.")
        ]
    table, (line, share) = decile_table(context, context.judged), top_part(context, 2)
    rate = figures.main.event_rate
    return [
        Scalar(
            figures.main.rows,
            COUNT,
            f"{context.cases.capitalize()} judged",
            f"{percent(rate)} have {context.event}.",
        ),
        Scalar(
            table.gain.at(line),
            share_format(table.gain.values[line]),
            f"Found in the top {share}",
            f"of all {context.events}. At random, it would be {share}.",
        ),
    ]


def _of_plan(context: Context) -> tuple[Operand, list[Scalar]]:
    plan, found = live_plan(context), context.figures.plan
    size, contacts, expected = shown(plan.size, COUNT), shown(plan.contacts), plan.size * plan.rate
    share, rate = plan.reached / expected, ratio(plan.reached, plan.contacts)
    opening = (
        words("On a list of ", size, f" such {context.cases}, the ")
        if found.is_fresh
        else words("Of ", size, f" {context.cases}, the ")
    )
    built = found.events_reached / (found.list_size * found.event_rate) if found.event_rate else 0
    holds = words(
        *(opening, contacts, f" to {context.action} should hold ", shown(share, share_format(built))),
        *(
            f" of all {context.events}: ",
            shown(plan.reached / plan.random, ONE_PLACE),
            " times what picking at random finds.",
        ),
    )
    outcome = f"be {context.events}" if context.figures.nouns.events else f"have {context.event}"
    overall = words(
        "Of ", size, f" {context.cases}, about ", plan.about(expected), f" are expected to {outcome}."
    )
    headline: Operand = IF(plan.random > 0, holds, overall)
    if found.list_size == 1 and not found.is_fresh:
        headline = f"This {context.case} has a {percent(found.event_rate)} chance of {context.event}."
    at_random = words(f"{context.events} among them; at random, ", plan.about(plan.random), ".")
    figures = [
        Scalar(
            plan.contacts.reference,
            COUNT,
            plan.contacts.label,
            words("from the top of a list of ", size, "."),
        ),
        Scalar(plan.reached.reference, plan.events_format, "Expected to reach", at_random),
    ]
    if value_of(plan.has_money):
        note = words(
            "after costs of ",
            IF(plan.has_money, shown(plan.contacts * plan.inputs.cost, context.money()), UNDEFINED),
            ".",
        )
        return headline, [
            *figures,
            Scalar(IF(plan.has_money, plan.profit, UNDEFINED), context.money(), "Expected profit", note),
        ]
    format = share_format(value) if isinstance(value := value_of(rate), float) else PERCENT
    return headline, [
        *figures,
        Scalar(rate, format, "Rate among them", f"against {percent(found.event_rate)} of the whole list."),
    ]


def _of_strategy(context: Context) -> tuple[Operand, list[Scalar]]:
    live = live_strategy(context)
    overall, is_some = shown(live.all_bads / live.total, PERCENT), ISNUMBER(live.bad_rate)
    among = approved_among(context.figures, context.words)
    headline = words(
        *(
            "Approving the safest ",
            shown(live.rate),
            f" of {among} {'brings' if context.figures.judged else 'should bring'} the bad rate from ",
            overall,
        ),
        *(" down to ", shown(live.bad_rate), "."),
    )
    figures = [
        Scalar(live.rate.reference, PERCENT, "Approved", f"of {among}; the rest are declined."),
        Scalar(
            IF(is_some, live.bad_rate, UNDEFINED),
            PERCENT,
            "Bad rate among them" if context.figures.judged else "Expected bad rate",
            words("against ", overall, " of all."),
        ),
    ]
    if value_of(live.costs.are_typed):
        everyone = (live.total - live.all_bads) * live.costs.alarm - live.all_bads * live.costs.miss
        note = IF(
            live.costs.are_typed,
            words("against ", shown(everyone, context.money()), " by approving all."),
            "",
        )
        figures.append(
            Scalar(IF(live.costs.are_typed, live.profit, UNDEFINED), context.money(), "Profit", note)
        )
    elif live.points:
        figures.append(
            Scalar(live.points.reference, COUNT, "Cutoff in points", "Approve at this many or more.")
        )
    else:
        figures.append(
            Scalar(live.cutoff.reference, live.cutoff.format, "Cutoff", "Decline at this score or more.")
        )
    return IF(is_some, headline, "Nobody is approved."), figures
