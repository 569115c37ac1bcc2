"""Summary: the one screen, or page, that must stand alone."""

from reportgen.assessment.checks import VERDICTS, advice, problems
from reportgen.assessment.checks.variables import proviso
from reportgen.document import (
    Block,
    Callout,
    Column,
    Contents,
    KeyFigures,
    Paragraph,
    Row,
    Scalar,
    Section,
    Stack,
    Table,
    value_of,
)
from reportgen.fitting.drivers import Driver, Group
from reportgen.formats import COUNT, THREE_PLACES, TWO_PLACES, UNDEFINED, percent, share_format
from reportgen.metrics.drift import LEAST_ROWS
from reportgen.sections.parts import curves
from reportgen.sections.parts.codes import STATUSES, VERDICT_TONES
from reportgen.sections.parts.context import Context
from reportgen.sections.parts.live_plan import live_plan
from reportgen.sections.sheets import drift
from reportgen.sections.sheets.deciles import decile_table, headline, top_part
from reportgen.sections.sheets.quality import checks_table, comparison_sentence
from reportgen.text import clip, count, listed

_MOST_PROBLEMS, _MOST_DRIVERS = 2, 5
_ADVICE = {
    "keep": "Keep the model: it still does what it did when it was built.",
    "watch": "Watch the model: the cases have changed, or there are too few outcomes to be sure of it.",
    "refit": "Refit the model on recent rows.",
}


def section(context: Context) -> Section:
    figures = context.figures
    chart: Block
    if figures.judged:
        finding, key_figures, chart = headline(context), _measured(context), curves.gain_chart(context)
    else:
        finding, key_figures = _expected_headline(context), _expected(context)
        chart = drift.score_chart(context)
    beside = _beside_the_chart(context)
    plan = [] if context.stopped else [Callout("What to do", live_plan(context).sentence, "info")]
    main = [
        Row([chart, Stack([*beside, *plan])], only="workbook"),  # so that it is on the first screen
        Stack([Row([chart, Stack(beside)]), *plan, *_basis(context)], only="summary"),
    ]
    return Section(
        name="Summary",
        about="The verdict and the key figures",
        finding="Do not act on these scores: they failed a check." if context.stopped else finding,
        guide=_guide(context),
        tip="Some sheets have marked cells to type in. Save your edits as a copy.",
        blocks=[_verdict(context), KeyFigures(key_figures), *main, *_problems(context), Contents()],
    )


def _basis(context: Context) -> list[Block]:
    """On a page that stands alone, a profit must come with what it assumes."""
    plan = live_plan(context)
    if context.stopped or not value_of(plan.has_money):
        return []
    cost, value, success = (
        s.format.show(s.value) for s in (plan.inputs.cost, plan.inputs.value, plan.inputs.success)
    )
    text = f"This assumes a cost of {cost} a case, a success rate of {success}, and {value} for each success."
    return [Paragraph(text, small=True)]


def _guide(context: Context) -> str:
    if context.evaluated:
        return f"The score {context.label(context.judged)} is set against what happened in {context.judged_cases}."
    start = f"Each case gets a score: its estimated chance of {context.event}."
    if context.scored:
        return f"{start} The model was applied as built, with no refit."
    if context.figures.basis == "folds":
        return f"{start} The figures come from scoring each one with a model that had never seen it."
    unseen = ", which the model had never seen" if context.figures.basis == "test" else ""
    return f"{start} The figures come from {context.judged_cases}{unseen}."


def _verdict(context: Context) -> Callout:
    run, found = context.run, problems(context.run.findings)
    ran = sum(finding.status != "skipped" for finding in run.findings)
    sound = "The scores pick out the right cases clearly better than chance. " if not context.scored else ""
    if not found:
        text = f"{sound}Of {count(ran, 'check')}, none failed or gave a warning."
    elif run.verdict == "care" and sound and found[0].code != "weak":
        text = f"The scores do better than chance, but there is a doubt. {found[0].message}"
    else:
        text = found[0].message
    if context.built and not context.stopped and (condition := proviso(context.built, context.words)):
        text += f" That holds {condition}."
    if context.scored and run.figures.judged:
        text += f" {_ADVICE[advice(run.findings, context.scored.seen is not None)]}"
    elif context.scored and run.figures.rows.new < LEAST_ROWS:
        text += " There are too few rows to tell whether the cases have changed."
    return Callout(f"Verdict: {VERDICTS[run.verdict].lower()}", text, VERDICT_TONES[run.verdict])


def _problems(context: Context) -> list[Block]:
    """The first stands in the verdict."""
    rest = problems(context.run.findings)[1:]
    blocks: list[Block] = [
        Callout(
            f"{STATUSES[f.status][0]}: {f.title[0].lower()}{f.title[1:]}", f.message, STATUSES[f.status][1]
        )
        for f in rest[:_MOST_PROBLEMS]
    ]
    remarks = []
    if more := len(rest[_MOST_PROBLEMS:]):
        remarks.append(f"The list of checks has {count(more, 'further warning')}.")
    if leaks := [
        context.label(column.name)
        for column in context.figures.columns
        if column.drop and column.drop.reason == "leak"
    ]:
        remarks.append(f"Left out because they seem to reveal the outcome: {listed(leaks)}.")
    remarks += [f.message for f in context.run.findings if (f.code, f.status) == ("sensitive", "note")]
    return [*blocks, *([Paragraph(" ".join(remarks), small=True)] if remarks else [])]


def _measured(context: Context) -> list[Scalar]:
    main, event, table = context.figures.main, context.event, decile_table(context, context.judged)
    counts = context.ranking().confusion(context.figures.cutoff.value)
    flagged, caught = (counts.tp + counts.fp) / main.rows, counts.tp / (counts.tp + counts.fn)
    (first, tenth), (second, fifth) = top_part(context, 1), top_part(context, 2)
    found = f"of all cases with {event}. At random, it would be {fifth}."
    top = count(main.deciles[first].rows, "case")
    against = f"of those {top} have {event}, against {percent(main.event_rate)} of all."
    return [
        Scalar(
            table.gain.at(second), share_format(table.gain.values[second]), f"Found in the top {fifth}", found
        ),
        Scalar(
            table.rate.at(first),
            share_format(table.rate.values[first]),
            f"Rate in the top {tenth}",
            against,
        ),
        Scalar(
            caught,
            share_format(caught),
            f"Caught by flagging {percent(flagged)}",
            f"of cases with {event}, at a cutoff score of {counts.cutoff:g}.",
        ),
        Scalar(main.auc, TWO_PLACES, "Ranking quality (AUC)", "0.50 is a coin toss and 1.00 is perfect."),
    ]


def _expected_headline(context: Context) -> str:
    plan = context.figures.plan
    if plan.list_size == 1:
        return f"This case has a {percent(plan.event_rate)} chance of {context.event}."
    expected = plan.list_size * plan.event_rate
    return f"Of {plan.list_size:,} cases, about {expected:,.0f} are expected to have {context.event}."


def _expected(context: Context) -> list[Scalar]:
    figures, lookup = context.scored, context.run.workings.plan_lookup
    assert figures is not None
    then, rate, cutoff = figures.origin.baseline, figures.plan.event_rate, figures.cutoff.value
    flagged = int(lookup.rows[lookup.cutoffs == cutoff][0])
    enough = figures.rows.new >= LEAST_ROWS
    shift = "Under 0.10 is stable; over 0.25 has shifted." if enough else "Too few cases to judge by."
    return [
        Scalar(figures.rows.new, COUNT, "Cases scored", "Each has its score and reasons in scores.csv."),
        Scalar(
            rate, share_format(rate), "Expected rate", f"When built, it was {percent(then.predicted_rate)}."
        ),
        Scalar(flagged, COUNT, "Flagged", f"score {cutoff:g} or more."),
        Scalar(
            figures.drift[0].psi if enough else UNDEFINED, THREE_PLACES, "Shift in the scores (PSI)", shift
        ),
    ]


def _beside_the_chart(context: Context) -> list[Block]:
    if (figures := context.built) is None:
        compared = context.evaluated and context.evaluated.comparisons
        comparison = [Paragraph(comparison_sentence(context))] if compared else []
        return [*comparison, checks_table(context, with_messages=False)]
    if not (drivers := [d for d in figures.model.drivers if not d.could_be_chance][:_MOST_DRIVERS]):
        return [
            Paragraph("No column showed a dependable link with the outcome, so there are no drivers to list.")
        ]
    ends = [_ends(driver) for driver in drivers]
    columns = [
        Column("Driver", [clip(context.title(driver.name), 90) for driver in drivers]),
        Column("More likely when", [high for high, _ in ends]),
        Column("Less likely when", [low for _, low in ends]),
    ]
    note = (
        f"In brackets: how many of those cases have {context.event}. These are links, not proven causes. "
        "Is each one known before the outcome? If not, the results will not repeat."
    )
    return [Table("The strongest drivers", columns, note)]


def _ends(driver: Driver) -> tuple[str, str]:
    """The groups with the highest and lowest rate if the model agrees, else effect. Tiny ones are passed over."""
    if driver.form == "combination":
        ordered = sorted(driver.groups, key=lambda group: (group.label == "both") == (_estimate(driver) > 0))
    elif driver.effect:
        ordered = [group for group in driver.groups if not group.is_apart][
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
    low, high = ordered[0], ordered[-1]
    if high.rate <= low.rate:  # the plain rates would seem to contradict the heading
        return f"{clip(high.label, 40)}, all else equal", f"{clip(low.label, 40)}, all else equal"
    return f"{clip(high.label, 40)} ({percent(high.rate)})", f"{clip(low.label, 40)} ({percent(low.rate)})"


def _estimate(group: Group | Driver) -> float:
    return group.effect.estimate if group.effect else 0


def _with_blank(ordered: list[Group], blank: list[Group]) -> list[Group]:
    """Being blank can matter more than any value."""
    below = [group for group in blank if group.rate < min(other.rate for other in ordered)]
    above = [group for group in blank if group.rate > max(other.rate for other in ordered)]
    return [*below, *ordered, *above]
