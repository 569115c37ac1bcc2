"""Checks on whether other rows still resemble the ones that the model learnt from."""

import math
from dataclasses import dataclass

import scipy

from reportgen.assessment.checks.check import LEAST_TEST_EVENTS, Result, check
from reportgen.language.numbers import percent
from reportgen.metrics.drift import LEAST_ROWS, SHIFTED_ABOVE, STABLE_BELOW, Shift
from reportgen.model.terms import BLANK
from reportgen.results import Applied, Built, Drift, FollowedUp, Scored
from reportgen.utils.text import count
from reportgen.wording.words import Words

_TOO_FEW: Result = "skipped", f"Under {LEAST_ROWS} rows are too few to judge a shift by."
_COMPARED = {
    "all": "new rows",
    "new": "{} that are new to the model",
    "built": "{} from the model's own build",
    "open": "{} without an outcome",
    "unknown": "rows",
}
_WHICH_ROWS = {
    "all": "",
    "new": "Shifts are measured on the {} that played no part in building or testing the model.",
    "built": "Every row here built or tested the model, so the file cannot show whether new ones differ.",
    "open": "Shifts are measured on the {} without an outcome, since the others may have built the model.",
    "unknown": "Shifts are measured on every row, so any that built the model could hide one.",
}


def which_rows(figures: Scored) -> str:
    """A sentence on the rows that shifts are measured on. Empty where all are new."""
    return _WHICH_ROWS[figures.drift_rows.which].format(count(figures.drift_rows.rows, "row"))


def _compared(figures: Scored) -> str:
    return _COMPARED[figures.drift_rows.which].format(count(figures.drift_rows.rows, "row"))


def _unless_built(figures: Scored, result: Result) -> Result:
    """That the build's rows resemble themselves is no finding."""
    is_idle = figures.drift_rows.which == "built" and result[0] == "pass"
    return ("skipped", which_rows(figures)) if is_idle else result


def _shift(shift: Shift, rows: str) -> Result:
    index = f"PSI {shift.psi:.2f}"
    if shift.status == "too few":
        return _TOO_FEW
    if shift.status == "shifted":
        return "warn", (
            f"The {rows} score very differently from the training rows ({index}, over {SHIFTED_ABOVE}), so "
            "the model may not suit them. Find out what differs, and refit on rows like these when you can."
        )
    if shift.status == "moved":
        return "note", f"The {rows} score somewhat differently from the training rows ({index}). Watch it."
    why = (
        f"under {STABLE_BELOW} is stable"
        if shift.psi < STABLE_BELOW
        else "on so few rows, chance can give that"
    )
    return "pass", f"The {rows} score much like the training rows ({index}; {why})."


@check("score-drift", "Stability of the scores")
def samples_alike(figures: Built, words: Words) -> Result:
    if not (shifts := figures.shifts):
        return "skipped", "Every row trained the model, so there are no others to compare."
    order = ["too few", "stable", "moved", "shifted"]
    sample = max(shifts, key=lambda name: (order.index(shifts[name].status), shifts[name].psi))
    return _shift(shifts[sample], "test rows" if sample == "test" else "rows without an outcome")


@check("model-verdict", "The model's own verdict")
def model_verdict(figures: Scored, words: Words) -> Result:
    origin = figures.origin
    if origin.verdict == "use":
        return "pass", "The model was fit for use when it was built."
    return "fail" if origin.verdict == "stop" else "warn", f"From when the model was built: {origin.reason}"


@check("score-drift", "Stability of the scores")
def score_drift(figures: Scored, words: Words) -> Result:
    return _unless_built(figures, _shift(figures.drift[0], _compared(figures)))


@check("variable-drift", "Stability of the variables")
def variable_drift(figures: Scored, words: Words) -> Result:
    if figures.drift[0].status == "too few":
        return _TOO_FEW
    variables = sorted(figures.drift[1:], key=lambda drift: -drift.psi)
    if shifted := [drift.variable for drift in variables if drift.status == "shifted"]:
        return "warn", (
            f"The mix of values has shifted in {words.named(shifted)} (PSI over {SHIFTED_ABOVE}). "
            "Check for a change of units, codes or population before you act on the scores."
        )
    if moved := [drift.variable for drift in variables if drift.status == "moved"]:
        return "note", f"The mix of values has moved a little in {words.named(moved)}. Watch it."
    return _unless_built(figures, ("pass", "Every variable has much the same mix of values as in training."))


def _surplus_blanks(drift: Drift, rows: int) -> float:
    """The share of rows that are blank beyond training's share, unless chance can explain it."""
    usual = drift.then[drift.groups.index(BLANK)]
    is_clear = drift.blanks and scipy.special.bdtrc(drift.blanks - 1, rows, max(usual, 0.0005)) < 0.001
    return drift.blanks / rows - usual if is_clear else 0


@dataclass(frozen=True)
class Unfamiliar:
    """The values of one variable that training did not prepare the model for."""

    variable: str
    kinds: list[str]
    share: float  # of the rows
    surplus: float  # that share, less what training had too


def unfamiliar(figures: Scored) -> list[Unfamiliar]:
    """Worst first."""
    size = figures.drift_rows.rows
    found = []
    for drift in figures.drift[1:]:
        blank = _surplus_blanks(drift, size)
        counts = {
            "rare or new": drift.unseen,
            "blank": drift.blanks if blank else 0,
            "unreadable": drift.unreadable,
            "outside the training range": drift.out_of_range,
            "a code for unknown": drift.codes,
        }
        if kinds := [kind for kind, rows in counts.items() if rows]:
            # Training may have had rare levels too; they are its last group.
            unseen = drift.unseen / size - drift.then[-1] if drift.unseen else 0
            surplus = unseen + blank + (drift.unreadable + drift.out_of_range + drift.codes) / size
            found.append(Unfamiliar(drift.variable, kinds, sum(counts.values()) / size, surplus))
    return sorted(found, key=lambda each: -each.surplus)


def unreadable_variables(figures: Scored) -> list[str]:
    return [drift.variable for drift in figures.drift[1:] if drift.unreadable > figures.drift_rows.rows / 2]


def shifted_variables(figures: Scored, status: str = "shifted") -> list[str]:
    """The one that has moved most comes first."""
    variables = sorted(figures.drift[1:], key=lambda drift: -drift.psi)
    return [drift.variable for drift in variables if drift.status == status]


@check("unfamiliar-values", "Unfamiliar values")
def unfamiliar_values(figures: Scored, words: Words) -> Result:
    if garbled := unreadable_variables(figures):
        return "fail", (
            f"Most values of {words.named(garbled)} are not numbers, so the scores are made without them. "
            "Write them as they were in training, in the same unit, and score again."
        )
    if not (odd := unfamiliar(figures)):
        return "pass", "No value is new, unreadable, outside the training range or unusually often blank."
    worst, *others = odd
    size = figures.drift_rows.rows
    among = "rows" if size == figures.rows.new else f"the {count(size, 'new row')}"
    also = (
        f" {words.named([each.variable for each in others])} also held unfamiliar values." if others else ""
    )
    return "warn" if worst.surplus > 0.05 else "note", (
        f"{words.name(worst.variable)} is {' or '.join(worst.kinds)} in {percent(worst.share)} of {among}."
        f"{also} Those scores are less sure. Check the spellings and units; scores.csv has a note on each."
    )


@check("outcomes-read", "Unfamiliar outcomes")
def outcomes_read(figures: Scored, words: Words) -> Result:
    if not figures.strange_outcomes:
        if figures.data.events + figures.data.non_events or figures.seen:
            return "pass", "Every outcome in the file is one that the model knows."
        return "skipped", "The file has no outcomes."
    found = (
        f"The outcome of {count(figures.strange_outcomes, 'row')} is neither {words.event} nor "
        f"{words.non_event}, and was taken as not yet known."
    )
    if figures.outcomes_misspelt:
        return (
            "warn",
            f"{found} If the outcomes are only spelt differently here, name the event with --event.",
        )
    return "note", found


@check("seen-rows", "Rows that the model learnt from")
def seen_rows(figures: Scored, words: Words) -> Result:
    if figures.drift_rows.which == "new":
        return "note", (
            f"Of these rows, {figures.rows.new - figures.drift_rows.rows:,} played a part in building or testing the "
            "model. They are scored, but it is judged, and shifts are measured, on the other "
            f"{figures.drift_rows.rows:,}."
        )
    if figures.seen:
        return "note", (
            f"The model learnt from {figures.seen:,} of these rows. They are scored, but it is not judged on them. "
            f"{which_rows(figures)}"
        )
    if figures.drift_rows.which == "built":
        return "note", which_rows(figures)
    if figures.data.event_rate is None:
        return "skipped", "The file has no outcomes to judge the model on."
    if figures.seen is None:
        return "note", (
            "The rows that the model learnt from cannot be told from new ones, and any that are here flatter it. "
            "To judge it, score with the folder that built it, and have an identifier in both files. "
            f"{which_rows(figures)}"
        )
    return "pass", "None of the rows with an outcome is one that the model learnt from."


@check("still-ranks", "Ranking, then and now")
def still_ranks(figures: Applied, words: Words) -> Result:
    if figures.judged is None:
        return "skipped", "There are too few new outcomes in the file to test the model again."
    if isinstance(figures, FollowedUp) and figures.effect.contact.rows and not figures.effect.control.rows:
        return (
            "skipped",
            "The top of the list was all contacted, so what is left cannot show how well it ranks.",
        )
    now, then = figures.main, figures.origin.baseline
    areas = f"AUC {now.auc:.2f} now, {then.auc:.2f} when built"
    # Both figures are estimates, so the fall must pass the doubt in both.
    if then.auc - now.auc > max(0.05, 1.2 * math.hypot(now.auc_high - now.auc, then.auc - then.auc_low)):
        if (
            isinstance(figures, Scored)
            and not figures.strategy
            and now.calibration
            and now.calibration.is_like_a_campaign
        ):
            return (
                "note",
                f"The ranking looks worse than it did ({areas}), as it would after a campaign that worked.",
            )
        if now.auc_low <= 0.5:
            return "fail", f"The scores may be no better than chance on these rows ({areas}). Refit."
        return "warn", f"The model ranks clearly worse than it did ({areas}). Refit it on recent rows."
    if now.rarer_cases < LEAST_TEST_EVENTS:
        return (
            "note",
            f"With {words.count(now.rarer_cases)} of the rarer outcome, there are too few to judge by ({areas}).",
        )
    return "pass", f"The model does not rank clearly worse than it did ({areas})."
