"""Which sheets a report has, and in what order."""

from reportgen.language.messages import listed
from reportgen.report.document import Document, Theme
from reportgen.report.parts.context import Context
from reportgen.report.parts.workings import workings
from reportgen.report.sheets import (
    audit,
    calculator,
    cutoffs,
    data,
    deciles,
    drift,
    drivers,
    effect,
    model,
    periods,
    plan,
    priority,
    quality,
    scorecard,
    scores,
    strategy,
    summary,
)
from reportgen.results import Run
from reportgen.utils.text import clip

# In the reader's order. Each gives None where the run has nothing for it.
_SHEETS = (
    summary,
    plan,
    strategy,
    priority,
    scorecard,
    drift,
    periods,
    drivers,
    deciles,
    cutoffs,
    quality,
    model,
    calculator,
    data,
    audit,
    scores,
)
_FOLLOW_UP = (effect, quality, data, audit)
_TITLES = {
    "follow-up": "Did the campaign work?",
    "build": "Predicting {}",
    "score": "New scores for {}",
    "evaluate": "How well the scores predict {}",
}


def compose(run: Run) -> Document:
    context, settings = Context(run), run.settings
    sections = [
        section
        for sheet in (_FOLLOW_UP if context.followed else _SHEETS)
        if (section := sheet.section(context))
    ]
    files = listed(list(dict.fromkeys(clip(source.file, 50) for source in run.sources)), 3)
    return Document(
        title=clip(settings.title or _TITLES[run.job].format(run.figures.nouns.events or context.event), 120),
        subtitle=f"From {files}, {run.figures.rows.read:,} rows · {run.created.day} {run.created:%B %Y}",
        run_id=run.run_id,
        created=run.created,
        theme=Theme(settings.colour, settings.logo, settings.paper),
        sections=[*sections, workings(sections)],
    )
