"""Audit: what someone needs to repeat the run, and proof that the workbook's totals agree."""

from reportgen.config.settings import Settings
from reportgen.config.sources import saved_values
from reportgen.language.numbers import COUNT, TEXT
from reportgen.report.document import Block, Expr, Fields, ReportTable, Scalar, Section, SignOff, Vector
from reportgen.report.formula.functions import ABS, EXACT, IF, MAX, SUM, how_many
from reportgen.report.parts import reference
from reportgen.report.parts.context import Context
from reportgen.report.parts.decile_table import decile_table
from reportgen.report.parts.live_cutoff import live_cutoff
from reportgen.report.sheets.data import row_counts
from reportgen.report.sheets.scores import score_table
from reportgen.results import Run
from reportgen.utils.text import clip
from reportgen.wording.facts import describe_source

_NOT_SUPPLIED = "not supplied"
_SHOWN_ELSEWHERE = ("purpose", "owner", "outcome_definition", "logo", "labels", "title")


def section(context: Context) -> Section:
    totals, agree = _totals(context)
    finding = f"Run {context.run.run_id} can be repeated from the report folder and the input file."
    blocks: list[Block] = [
        _record(context),
        totals,
        _pairs("Method and limits", ("Subject", "What was done"), reference.methods(context)),
        *([] if context.followed else [_pairs("Glossary", ("Term", "Meaning"), reference.glossary(context))]),
        SignOff(["Prepared by", "Reviewed by", "Approved by"]),
    ]
    return Section(
        name="Audit",
        about="Inputs, settings, methods and sign-off",
        finding=IF(agree, finding, "This workbook's totals no longer agree: someone has changed a figure."),
        guide="To check it, run reportgen verify with the folder and the input. It recomputes the figures.",
        blocks=blocks,
    )


def _pairs(title: str, headers: tuple[str, str], pairs: dict[str, str]) -> ReportTable:
    return ReportTable(title, [Vector(headers[0], list(pairs)), Vector(headers[1], list(pairs.values()))])


def _record(context: Context) -> Fields:
    run, settings = context.run, context.settings
    facts = [
        ("Purpose", settings.purpose or _NOT_SUPPLIED),
        ("Owner", settings.owner or _NOT_SUPPLIED),
        ("Outcome defined as", settings.outcome_definition or _NOT_SUPPLIED),
        ("Made", f"{run.created:%Y-%m-%d %H:%M} UTC"),
        *([("Model from run", context.applied.origin.run_id)] if context.applied else []),
    ]
    for source in run.sources:
        facts += [("Input", f"{source.file}: {describe_source(source)}"), ("Its SHA-256", source.sha256)]
    facts += [
        ("Command", run.command),
        ("Settings", "; ".join(f"{name} = {clip(value, 120)}" for name, value in _in_effect(run).items())),
        ("Versions", ", ".join(f"{name} {version}" for name, version in run.versions.items())),
    ]
    return Fields("The run", [Scalar(clip(text, 1500), TEXT, label) for label, text in facts])


def _in_effect(run: Run) -> dict[str, str]:
    """The settings that shaped this run. One without effect may since have been filled in by a guess."""
    idle = {name for name in run.idle if getattr(run.settings, name) == getattr(Settings, name)}
    if run.figures.strategy or run.job == "follow-up":  # no plan names the action
        idle.add("action")
    return {
        name.replace("_", "-"): ", ".join(value) if isinstance(value, list) else str(value)
        for name, value in saved_values(run.settings, run.job).items()
        if name not in {*_SHOWN_ELSEWHERE, *idle} and value is not False and value not in (None, [], "")
    }


def _totals(context: Context) -> tuple[ReportTable, Expr]:
    read, *parts = row_counts(context).scalars
    pairs: list[tuple[str, Expr, Expr]] = [
        ("Rows read, and the sum of their parts", read.reference, SUM(*parts))
    ]
    if context.figures.judged and not context.followed:
        deciles, live, event = decile_table(context, context.judged), live_cutoff(context), context.event
        counts, events = live.counts, SUM(deciles.events.whole)
        pairs += [
            (
                f"{context.cases.capitalize()} in the deciles, and in the confusion matrix",
                SUM(deciles.rows.whole),
                counts.total,
            ),
            (f"{event} in the deciles, and in the confusion matrix", events, counts.caught + counts.missed),
        ]
        if (rows := score_table(context)) and rows.is_complete:
            flagged = rows.scores.whole >= live.in_effect
            pairs += [
                (f"{event} in the deciles, and on the Scores sheet", events, rows.total(rows.actual.whole)),
                ("Flagged in the matrix, and recounted from Scores", counts.flagged, rows.total(flagged * 1)),
                (
                    "Caught in the matrix, and recounted from Scores",
                    live.matrix.cells[0][0].reference,
                    rows.total(flagged * rows.actual.whole),
                ),
            ]
    names, firsts, seconds = zip(*pairs, strict=True)
    first, second = Vector("First", firsts, COUNT), Vector("Second", seconds, COUNT)
    result = Vector("Result", IF(ABS(first - second) < 1e-6 * MAX(1, first / 1e6), "Agree", "DIFFER"))
    table = ReportTable(
        "Do the totals agree?", [Vector("Check", names), first, second, result], only="workbook"
    )
    return table, how_many(EXACT(result.whole, "Agree")).equals(len(pairs))
