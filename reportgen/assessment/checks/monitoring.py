"""Checks on whether other rows still resemble the ones that the model learnt from."""

from scipy.special import bdtrc

from reportgen.assessment.checks.check import LEAST_TEST_EVENTS, Result, check, named
from reportgen.formats import percent
from reportgen.metrics.drift import LEAST_ROWS, SHIFTED_ABOVE, STABLE_BELOW
from reportgen.model.terms import BLANK
from reportgen.results import Drift, Figures, Origin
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


def _surplus_blanks(drift: Drift, rows: int) -> float:
    """The share of rows that are blank beyond training's share, unless chance can explain it."""
    usual = drift.then[drift.groups.index(BLANK)]
    is_clear = drift.blanks and bdtrc(drift.blanks - 1, rows, max(usual, 0.0005)) < 0.001
    return drift.blanks / rows - usual if is_clear else 0


@check("unfamiliar-values", "Unfamiliar values")
def unfamiliar_values(figures: Figures) -> Result:
    odd, surplus, size = {}, {}, figures.rows.new
    for drift in figures.drift[1:]:
        blank = _surplus_blanks(drift, size)
        kinds = {
            "rare or new": drift.unseen,
            "blank": drift.blanks if blank else 0,
            "unreadable": drift.unreadable,
            "outside the training range": drift.out_of_range,
        }
        if any(kinds.values()):
            odd[drift.variable] = {kind: rows for kind, rows in kinds.items() if rows}
            # Training may have had rare levels too; they are its last group.
            unseen = drift.unseen / size - drift.then[-1] if drift.unseen else 0
            surplus[drift.variable] = unseen + blank + (drift.unreadable + drift.out_of_range) / size
    if garbled := [drift.variable for drift in figures.drift[1:] if drift.unreadable > size / 2]:
        return "fail", (
            f"Most values of {named(figures, garbled)} are not numbers, so the scores are made without them. "
            "Remove any words or units from those cells, and score again."
        )
    if not odd:
        return "pass", "No value is new, unreadable, outside the training range or unusually often blank."
    worst, *others = sorted(surplus, key=lambda name: -surplus[name])
    return "warn" if surplus[worst] > 0.05 else "note", (
        f"{figures.label(worst)} is {' or '.join(odd[worst])} in {percent(sum(odd[worst].values()) / size)} of rows"
        + f"; {named(figures, others)} also held unfamiliar values" * bool(others)
        + ". Those scores are less sure. Check the spellings and units; scores.csv has a note on each."
    )


@check("outcomes-read", "Unfamiliar outcomes")
def outcomes_read(figures: Figures) -> Result:
    data = figures.data
    if not data.strange_outcomes:
        if data.events + data.non_events:
            return "pass", "Every outcome in the file is one that the model knows."
        return "skipped", "The file has no outcomes."
    found = (
        f"The outcome of {count(data.strange_outcomes, 'row')} is neither {figures.event} nor "
        f"{figures.non_event}, and was taken as not yet known."
    )
    if data.outcomes_misspelt:
        return (
            "warn",
            f"{found} If the outcomes are only spelt differently here, name the event with --event.",
        )
    return "note", found


@check("still-ranks", "Ranking, then and now")
def still_ranks(figures: Figures) -> Result:
    if figures.judged is None:
        return "skipped", "There are too few outcomes in the file to test the model again."
    now, then = figures.main, _origin(figures).baseline
    areas = f"AUC {now.auc:.2f} now, {then.auc:.2f} when built"
    if now.auc_high < then.auc and then.auc - now.auc > 0.05:
        if now.auc_low <= 0.5:
            return "fail", f"The scores may be no better than chance on these rows ({areas}). Refit."
        return (
            "warn",
            f"The model ranks clearly worse than it did ({areas}). Refit it on recent rows.",
        )
    if (fewer := min(now.events, now.rows - now.events)) < LEAST_TEST_EVENTS:
        return (
            "note",
            f"With {fewer} cases of the rarer outcome, there are too few to judge by ({areas}).",
        )
    caution = " Any rows here that it was trained on flatter it." * (now.auc > then.auc)
    return "pass", f"The model does not rank clearly worse than it did ({areas}).{caution}"
