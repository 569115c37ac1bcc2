"""Checks on whether other rows still resemble the ones that the model learnt from."""

from reportgen.checks.check import LEAST_TEST_EVENTS, Result, check, named
from reportgen.formats import percent
from reportgen.metrics.drift import LEAST_ROWS, SHIFTED_ABOVE, STABLE_BELOW
from reportgen.results import Figures, Origin
from reportgen.text import count

_TOO_FEW: Result = "skipped", f"Under {LEAST_ROWS} rows are too few to judge a shift by."


def _origin(figures: Figures) -> Origin:
    assert figures.origin is not None
    return figures.origin


def _shift(psi: float, rows: str) -> Result:
    if psi > SHIFTED_ABOVE:
        return "warn", (
            f"The {rows} score very differently from the training rows (PSI {psi:.2f}, over {SHIFTED_ABOVE}), so "
            "the model may not suit them. Find out what differs, and refit on rows like these when you can."
        )
    if psi >= STABLE_BELOW:
        return (
            "note",
            f"The {rows} score somewhat differently from the training rows (PSI {psi:.2f}). Watch it.",
        )
    return (
        "pass",
        f"The {rows} score much like the training rows (PSI {psi:.2f}; under {STABLE_BELOW} is stable).",
    )


@check("score-drift", "Stability of the scores")
def samples_alike(figures: Figures) -> Result:
    if not figures.score_psi:
        return _TOO_FEW if figures.rows.test else ("skipped", "There are no test rows.")
    sample = max(figures.score_psi, key=figures.score_psi.__getitem__)
    return _shift(figures.score_psi[sample], "test rows" if sample == "test" else "rows without an outcome")


@check("model-verdict", "The model's own verdict")
def model_verdict(figures: Figures) -> Result:
    origin = _origin(figures)
    if origin.verdict == "use":
        return "pass", "The model was fit for use when it was built."
    return "fail" if origin.verdict == "stop" else "warn", f"From when the model was built: {origin.reason}"


@check("score-drift", "Stability of the scores")
def score_drift(figures: Figures) -> Result:
    return _TOO_FEW if figures.rows.new < LEAST_ROWS else _shift(figures.drift[0].psi, "new rows")


@check("variable-drift", "Stability of the variables")
def variable_drift(figures: Figures) -> Result:
    if figures.rows.new < LEAST_ROWS:
        return _TOO_FEW
    variables = sorted(figures.drift[1:], key=lambda drift: -drift.psi)
    if shifted := [drift.variable for drift in variables if drift.psi > SHIFTED_ABOVE]:
        return "warn", (
            f"The mix of values has shifted in {named(figures, shifted)} (PSI over {SHIFTED_ABOVE}). "
            "Check for a change of units, codes or population before you act on the scores."
        )
    if moved := [drift.variable for drift in variables if drift.psi >= STABLE_BELOW]:
        return "note", f"The mix of values has moved a little in {named(figures, moved)}. Watch it."
    return "pass", "Every variable has much the same mix of values as in training."


@check("unfamiliar-values", "Values that the model knows")
def unfamiliar_values(figures: Figures) -> Result:
    odd, surplus = {}, {}
    for drift in figures.drift[1:]:
        if rows := drift.unseen + drift.unreadable + drift.out_of_range:
            odd[drift.variable] = rows / figures.rows.new
            # Training may have had rare levels too; they are its last group.
            surplus[drift.variable] = odd[drift.variable] - (drift.then[-1] if drift.unseen else 0)
    if not odd:
        return "pass", "No value is rare, new, unreadable or outside the training range."
    worst = max(surplus, key=surplus.__getitem__)
    return "warn" if surplus[worst] > 0.05 else "note", (
        f"Some values of {named(figures, odd)} are rare, new, unreadable or outside the training range "
        f"({percent(odd[worst])} of rows for {figures.label(worst)}). Those scores are less sure; "
        "scores.csv has a note on each. Check the spellings and units."
    )


@check("still-ranks", "Still ranks as well")
def still_ranks(figures: Figures) -> Result:
    strange = figures.data.strange_outcomes
    unread = (
        f" The outcome of {count(strange, 'row')} is not one that the model knows, and was ignored."
        * bool(strange)
    )
    if figures.judged is None:
        return "skipped", f"There are too few outcomes in the file to test the model again.{unread}"
    now, then = figures.main, _origin(figures).baseline
    areas = f"AUC {now.auc:.2f} now, {then.auc:.2f} when built"
    if now.auc_high < then.auc and then.auc - now.auc > 0.05:
        if now.auc_low <= 0.5:
            return "fail", f"The scores may be no better than chance on these rows ({areas}). Refit.{unread}"
        return (
            "warn",
            f"The model ranks clearly worse than it did ({areas}). Refit it on recent rows.{unread}",
        )
    if (fewer := min(now.events, now.rows - now.events)) < LEAST_TEST_EVENTS:
        return (
            "note",
            f"With {fewer} cases of the rarer outcome, there are too few to judge by ({areas}).{unread}",
        )
    return "pass", f"The model does not rank clearly worse than it did ({areas}).{unread}"
