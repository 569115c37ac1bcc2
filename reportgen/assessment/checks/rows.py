"""Checks on what the rows are."""

from reportgen.assessment.checks.check import Result, check
from reportgen.formats import PERCENT, percent
from reportgen.results import Built, Evaluated, Figures, Scored
from reportgen.wording import Words, describe_repeats


@check("balanced-file", "Whether the event rate is natural")
def balanced_file(figures: Figures, words: Words) -> Result:
    data = figures.data
    if data.population_rate is not None:
        return "note", (
            f"The analyst gave the true rate of {words.event} as {PERCENT.show(data.population_rate)}. "
            "Every figure is weighted to it."
        )
    if not data.rate_in_doubt:
        if data.event_rate is None and isinstance(figures, Scored) and figures.seen:
            return "skipped", "The only outcomes are those of the rows that the model learnt from."
        if data.event_rate is None:
            return "skipped", "The file has no outcomes."
        return "pass", "Nothing suggests that the outcomes were balanced on purpose."
    effect = "If so, the chances and lift here do not hold in life, so no money figure is given."
    if data.repeats and (rate := data.repeats.rate_without_copies) is not None:
        return "warn", (
            f"The rows of one outcome seem to have been copied: {percent(data.event_rate or 0)} of rows have "
            f"{words.event}, but {percent(rate)} of different {words.cases}. {effect} "
            f"Remove the copies, or state the true rate, as in --population-rate {rate:.3g}."
        )
    if (isinstance(figures, Scored) and abs(data.events - data.non_events) > 1) or data.event_rate is None:
        return "warn", (
            f"The model's own file seems to have been balanced on purpose. {effect} "
            "Build it again with the true rate as --population-rate."
        )
    return "warn", (
        f"Exactly half of the {words.cases} have {words.event}, so the file may have been balanced on purpose. "
        f"{effect} State the true rate with --population-rate; 0.5 confirms this one."
    )


@check("weights", "Sampling weights")
def unstated_weight(figures: Figures, words: Words) -> Result:
    if column := figures.data.meaning.weight:
        return (
            "pass",
            f"Every rate and curve is weighted by {words.label(column)}, and the intervals allow for it.",
        )
    for name in (c.name for c in figures.columns if c.drop and c.drop.cause == "like-a-weight"):
        confirm = ", or --exclude if the rows count alike" if isinstance(figures, Built) else ""
        return "warn", (
            f"{words.label(name)} is named like a sampling weight, but every row was counted alike, so the "
            f"figures may not describe the population. Name it with --weight{confirm}."
        )
    for name in (c.name for c in figures.columns if c.may_be_a_weight):
        return "note", (
            f"{words.label(name)} varies far more than a body's weight, and every row was counted alike. If it is a "
            "sampling weight, these figures do not describe the population: name it with --weight."
        )
    return "pass", "No column is named like a sampling weight."


@check("imbalance", "Balance of the outcomes")
def imbalance(figures: Figures, words: Words) -> Result:
    rate = figures.data.event_rate or 0
    found = f"{PERCENT.show(rate)} of {words.cases} have {words.event}."
    if 0.1 <= rate <= 0.9:
        return "pass", found
    return "note", (
        f"{found} Always guessing the commoner outcome is right {PERCENT.show(max(rate, 1 - rate))} of the time, "
        "so accuracy misleads. Judge by gain, lift and precision."
    )


@check("shared-rows", "Repeated rows")
def shared_rows(figures: Built, words: Words) -> Result:
    if repeats := figures.data.repeats:
        found = f"{describe_repeats(repeats)}. The tests and intervals allow for that."
        if not (both := figures.split.straddling):
            return "note", found
        return "warn" if both > 0.2 * repeats.cases and figures.split.method == "column" else "note", (
            f"{found} But the split puts {both:,} of them on both sides, so the test partly meets {words.cases} "
            "that the model knows, and may flatter it. Without --split and --date, each stays on one side."
        )
    if figures.duplicates:
        return "note", (
            f"In {figures.duplicates:,} of the rows, every usable value repeats another row's. That is no more "
            f"than columns like these would give, so they were taken as different {words.cases}."
        )
    return "pass", "No sign was found of copied rows, or of one case in several rows."


@check("missing-scores", "Rows without a score")
def missing_scores(figures: Evaluated, words: Words) -> Result:
    main, events = figures.main, figures.unjudged_events
    if not figures.unjudged:
        return "pass", f"Every {words.case} with an outcome has a score."
    found = f"Left out for lack of a score: {words.count(figures.unjudged)}, of which {events:,} had {words.event}."
    lost = ((events, main.events), (figures.unjudged - events, main.rows - main.events))
    if all(gone <= 0.05 * (gone + judged) for gone, judged in lost):
        return "note", f"{found} That is too few to change the figures much."
    return (
        "warn",
        f"{found} The figures may not hold for all {words.cases}. Find out why those have no score.",
    )
