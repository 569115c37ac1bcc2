"""Checks that a scoring run keeps what was decided with its model. Each appears only where something changed."""

from reportgen.assessment.checks.check import Result, check
from reportgen.language.messages import listed
from reportgen.results import Scored
from reportgen.utils.text import clip
from reportgen.wording.words import Words


@check("cutoff-moved", "A different cutoff")
def cutoff_moved(figures: Scored, words: Words) -> Result | None:
    cutoff = figures.cutoff
    if cutoff.value == figures.model_cutoff:
        return None
    moved = f"The analyst moved the cutoff from the model's {figures.model_cutoff:g} to {cutoff.value:g}."
    if cutoff.rule == "fixed" or figures.judged is None:
        return "note", moved
    return "warn", (
        f"{moved} It was chosen with these outcomes in view, so the results at that cutoff are better than anyone "
        "could have planned for. Leave --cutoff out to see how the model's own cutoff did."
    )


@check("skips-lifted", "Who may be listed")
def skips_lifted(figures: Scored, words: Words) -> Result | None:
    if not figures.lifted_skips:
        return None
    conditions = listed([f'"{clip(text)}"' for text in figures.lifted_skips])
    return (
        "note",
        f"The model keeps {words.cases} with {conditions} off its lists. The analyst lifted that for this one.",
    )
