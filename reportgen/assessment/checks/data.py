"""Checks on the rows and columns that went in."""

from reportgen.assessment.checks.check import Result, check, named
from reportgen.formats import PERCENT
from reportgen.results import Figures
from reportgen.text import count


@check("imbalance", "Balance of the outcomes")
def imbalance(figures: Figures) -> Result:
    rate = figures.data.events / (figures.data.events + figures.data.non_events)
    found = f"{PERCENT.show(rate)} of cases have {figures.event}."
    if 0.1 <= rate <= 0.9:
        return "pass", found
    return "note", (
        f"{found} Always guessing the commoner outcome is right {PERCENT.show(max(rate, 1 - rate))} of the time, "
        "so accuracy misleads. Judge by gain, lift and precision."
    )


@check("shared-rows", "Overlap of test and training rows")
def shared_rows(figures: Figures) -> Result:
    data = figures.data
    if figures.rows.test == 0:
        return "skipped", "There are no test rows."
    if data.straddling:
        return "note", (
            f"The split puts rows of {count(data.straddling, 'identifier')} on both sides, so the test partly "
            "meets cases that the model knows. Expect a little less on wholly new ones."
        )
    if data.duplicates:
        return "note", (
            f"In {count(data.duplicates, 'row')}, every usable value repeats another row's. That is natural when "
            "columns have few values. If they are copies, remove them: they make the figures look surer."
        )
    return "pass", "No row repeats another, and no identifier is on both sides of the split."


@check("missing-scores", "Cases without a score")
def missing_scores(figures: Figures) -> Result:
    data, main = figures.data, figures.main
    if not data.unjudged:
        return "pass", "Every case with an outcome has a score."
    found = (
        f"Left out for lack of a score: {count(data.unjudged, 'case')}, of which {data.unjudged_events:,} "
        f"had {figures.event}."
    )
    lost = (
        (data.unjudged_events, main.events),
        (data.unjudged - data.unjudged_events, main.rows - main.events),
    )
    if all(gone <= 0.05 * (gone + judged) for gone, judged in lost):
        return "note", f"{found} That is too few to change the figures much."
    return "warn", f"{found} The figures may not hold for all cases. Find out why those have no score."


@check("predicted-labels", "Scores or labels")
def predicted_labels(figures: Figures) -> Result:
    if not figures.label_like:
        return "pass", "The scores grade the cases."
    return "warn", (
        f"{named(figures, figures.label_like)} holds only two values, like predicted labels rather than scores. "
        "Labels cannot rank cases, so gain, lift and AUC understate the model. Export its probabilities instead."
    )
