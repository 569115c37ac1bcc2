"""Checks on what the rows are."""

from reportgen.assessment.checks.check import Result, check
from reportgen.language.numbers import PERCENT, percent
from reportgen.results import Built, Evaluated, Figures, Scored
from reportgen.utils.shell import quoted
from reportgen.wording.facts import describe_repeats
from reportgen.wording.words import Words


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
            f"Every rate and curve is weighted by {words.name(column)}, and the intervals allow for it.",
        )
    for name in (c.name for c in figures.columns if c.named_like_a_weight):
        confirm = ". If it is none, say so with --keep or --exclude" if isinstance(figures, Built) else ""
        return "warn", (
            f"{words.name(name)} is named like a sampling weight, but every row was counted alike, so the "
            f"figures may not describe the population. Name it with --weight{confirm}."
        )
    for name in (c.name for c in figures.columns if c.may_be_a_weight):
        return "note", (
            f"{words.name(name)} varies far more than a body's weight, and every row was counted alike. If it is a "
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
    if figures.data.cases_stated:
        return "pass", f"By the analyst's word, each row is a different {words.case}."
    if figures.duplicates:
        return "note", (
            f"In {figures.duplicates:,} of the rows, every usable value repeats another row's. That is no more "
            f"than columns like these would give, so they were taken as different {words.cases}."
        )
    return "pass", "No sign was found of copied rows, or of one case in several rows."


@check("new-cases", "Results on new cases")
def new_cases(figures: Built, words: Words) -> Result | None:
    if (found := figures.new_cases) is None:
        return None
    name = words.name(found.column)
    if not found.is_worse:
        return (
            "pass",
            f"The model does not do clearly worse on {name} values that it has not seen (AUC {found.auc:.2f}).",
        )
    return "warn", (
        f"The model may only be remembering each {name}: its AUC is {figures.main.auc:.2f} for values that it has "
        f"seen, and {found.auc:.2f} for new ones. If it will meet new ones, give --case {quoted(found.column)}. "
        "If it will only meet these, give --case none."
    )


@check("unmatched", "Rows without a partner in a join")
def unmatched(figures: Figures, words: Words) -> Result | None:
    if not figures.data.joins:
        return None
    join = max(
        figures.data.joins, key=lambda each: (each.is_sparse and not each.is_confirmed, each.unmatched)
    )
    if not join.unmatched:
        return "pass", "Every row found its partner in each joined table."
    found = (
        f"In the join on {words.name(join.key)}, {join.unmatched:,} of {join.rows:,} rows found no partner, "
        f"so they are blank in {words.named(join.columns, 4)}."
    )
    if not join.is_sparse:
        return "note", found
    if join.is_confirmed:
        return "note", f"{found} The analyst confirmed that this is as it should be."
    advice = "Check that the other table is complete, and that its keys are written in the same way."
    if isinstance(figures, Built):
        advice += f" If only some are meant to be in it, confirm that with --keep {quoted(join.columns[0])}."
    return "warn", f"{found} {advice}"


@check("identifier", "The identifier")
def withheld_id(figures: Figures, words: Words) -> Result | None:
    if (name := figures.data.withheld_id) is None:
        return None
    return "note", (
        f"{words.name(name)} seems to identify each row, but it may be private, so it was not written out. "
        f"To have it in the workbook and scores.csv, give --id {quoted(name)}."
    )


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
