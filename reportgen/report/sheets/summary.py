"""Summary: the one screen, or page, that must stand alone."""

from typing import Literal

from reportgen.assessment.checks import VERDICTS, advice, problems
from reportgen.assessment.checks.variables import proviso
from reportgen.report.document import (
    Block,
    Callout,
    ContentsList,
    KeyFigures,
    Operand,
    Paragraph,
    Row,
    Section,
    Stack,
    value_of,
)
from reportgen.report.formula.functions import IF, shown, words
from reportgen.report.parts import curves
from reportgen.report.parts.codes import ADVICE, STATUSES, VERDICT_TONES
from reportgen.report.parts.context import Context
from reportgen.report.parts.key_figures import headline_figures
from reportgen.report.parts.live_plan import control_sentence, live_plan
from reportgen.report.parts.live_strategy import PAST_APPROVALS, live_strategy
from reportgen.report.parts.top_drivers import top_drivers
from reportgen.report.sheets import drift, strategy
from reportgen.report.sheets.quality import checks_table, comparison_sentence
from reportgen.utils.text import count
from reportgen.wording.facts import describe_rule

_MOST_PROBLEMS = 2
_ALSO_NOTED = ("sensitive", "four-fifths", "seen-rows", "weights", "leaks", "cutoff-moved", "skips-lifted")


def section(context: Context) -> Section:
    finding, key_figures = headline_figures(context)
    advised, pictured = _what_to_do(context), Row([_chart(context), Stack(_beside_the_chart(context))])
    return Section(
        name="Summary",
        about="The verdict and the key figures",
        finding=finding,
        guide=_guide(context),
        tip="Some sheets have marked cells to type in. Save your edits as a copy.",
        blocks=[
            _verdict(context),
            KeyFigures(key_figures),
            *advised,
            pictured,
            *_problems(context),
            ContentsList(),
        ],
    )


def _chart(context: Context) -> Block:
    if context.figures.strategy and not context.stopped:
        return strategy.bad_rate_chart(context)[0]
    return curves.gain_chart(context) if context.figures.judged else drift.score_chart(context)


def _what_to_do(context: Context) -> list[Block]:
    """The advice, then what a reader would ask next. On a page that stands alone, a profit says what it assumes."""
    figures = context.figures
    today = describe_rule(figures, context.words, context.settings.currency) if figures.present_rule else None
    further: list[Block] = [Callout("Against today's rule", today, "info")] if today else []
    if context.stopped:
        return further
    if figures.strategy:
        live = live_strategy(context)
        assumed = words(
            *("The money assumes a profit of ", shown(live.costs.alarm), " on a good one, and a loss of "),
            *(shown(live.costs.miss), f" on a bad one. {PAST_APPROVALS}"),
        )
        basis = IF(live.costs.are_typed, assumed, PAST_APPROVALS)
        return [Callout("What to do", live.sentence, "info"), *further, Paragraph(basis, small=True)]
    if figures.plan.control:
        further.append(Callout("How you will know", control_sentence(context), "info"))
    plan = live_plan(context)
    text: Operand = plan.sentence
    if (at_risk := figures.plan.value_at_risk) is not None:
        text = words(text, f" In all, {context.money().show(at_risk)} is at risk on the list.")
    cost, value, success = shown(plan.inputs.cost), plan.inputs.value, shown(plan.inputs.success)
    if column := context.settings.value_column:
        worth = words(IF(value.equals(1), "", words(value, " × ")), context.label(column))
    else:
        worth = shown(value)
    priced = words(
        "The profit assumes a cost of ",
        cost,
        " each, a success rate of ",
        success,
        ", and ",
        worth,
        " for each success.",
    )
    # In the workbook, the costs may be typed in later.
    only: Literal["workbook"] | None = None if value_of(plan.has_money) else "workbook"
    note = Paragraph(IF(plan.has_money, priced, ""), small=True, only=only)
    return [Callout("What to do", text, "info"), note, *further]


def _guide(context: Context) -> str:
    if context.evaluated:
        return f"The score {context.label(context.judged)} is set against what happened in {context.judged_cases}."
    start = f"Each {context.case} gets a score: the estimated chance of {context.event}."
    if context.scored:
        return f"{start} The model was applied as built, with no refit."
    if context.figures.basis == "folds":
        return f"{start} It was tested by scoring each one with a model that had never seen it."
    if context.figures.basis != "test":
        return f"{start} It was tested on {context.judged_cases}."
    return f"{start} It was tested on {context.judged_cases.replace(' test ', ' ', 1)} that the model had never seen."


def _verdict(context: Context) -> Callout:
    run, found = context.run, problems(context.findings)
    ran = sum(finding.status != "skipped" for finding in context.findings)
    sentences = [found[0].message] if found else [f"Of {count(ran, 'check')}, none failed or gave a warning."]
    if not context.scored and not found:
        sentences.insert(0, f"The scores pick out the right {context.cases} clearly better than chance.")
    elif not context.scored and run.verdict == "care" and found[0].code != "weak":
        sentences.insert(0, "The scores do better than chance, but there is a doubt.")
    is_said = bool(found) and found[0].code == "dominant"
    if (
        context.built
        and not (context.stopped or is_said)
        and (condition := proviso(context.built, context.words))
    ):
        sentences.append(f"The verdict holds {condition}.")
    if context.scored and run.figures.judged:
        sentences.append(ADVICE[advice(context.findings, context.scored.seen is not None)])
    elif context.scored and context.scored.drift[0].status == "too few":
        sentences.append(f"There are too few new rows to tell whether the {context.cases} have changed.")
    return Callout(
        f"Verdict: {VERDICTS[run.verdict].lower()}", " ".join(sentences), VERDICT_TONES[run.verdict]
    )


def _problems(context: Context) -> list[Block]:
    """The first stands in the verdict."""
    rest = problems(context.findings)[1:]
    blocks: list[Block] = [
        Callout(
            f"{STATUSES[f.status][0]}: {f.title[0].lower()}{f.title[1:]}", f.message, STATUSES[f.status][1]
        )
        for f in rest[:_MOST_PROBLEMS]
    ]
    remarks = []
    if more := len(rest[_MOST_PROBLEMS:]):
        remarks.append(f"The list of checks has {count(more, 'further warning')}.")
    drops = [column.drop for column in context.figures.columns if column.drop]
    if mixed := [drop.column for drop in drops if drop.cause == "mixture"]:
        remarks.append(
            f"Left out because the values are on more than one scale: {context.words.named(mixed)}."
        )
    remarks += [f.message for f in context.findings if f.code in _ALSO_NOTED and f.status == "note"]
    return [*blocks, *([Paragraph(" ".join(remarks), small=True)] if remarks else [])]


def _beside_the_chart(context: Context) -> list[Block]:
    if context.built:
        return [top_drivers(context, context.built)]
    compared = context.evaluated and context.evaluated.comparisons
    return [
        *([Paragraph(comparison_sentence(context))] if compared else []),
        checks_table(context, with_messages=False),
    ]
