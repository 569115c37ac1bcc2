"""Checks on how well the scores did."""

import math

from reportgen.assessment.checks.check import LEAST_TEST_EVENTS, Result, check
from reportgen.fitting.leaks import CERTAIN_AUC, LEAK_AUC
from reportgen.formats import PERCENT, percent
from reportgen.results import Figures
from reportgen.text import count


@check("chance", "Comparison with chance")
def better_than_chance(figures: Figures) -> Result:
    main = figures.main
    area = (
        f"AUC {main.auc:.2f}, likely between {main.auc_low:.2f} and {main.auc_high:.2f}; 0.50 is a coin toss"
    )
    if figures.model and not figures.model.drivers:
        return "fail", (
            f"No column helps to tell which cases have {figures.event}, so every case gets the same score. "
            "Look for other columns, or collect more rows."
        )
    if main.auc_high < 0.5:
        cause = (
            "The link in the training rows is reversed in the test rows; check how they were split."
            if figures.model
            else "Probably a high score means the opposite outcome: check --event, or reverse the score."
        )
        return "fail", f"The scores rank cases backwards ({area}). {cause}"
    if main.auc_low <= 0.5:
        return "fail", (
            f"The scores may be no better than picking at random ({area}). "
            "Collect more rows or better columns."
        )
    return "pass", f"The scores rank cases clearly better than chance ({area})."


@check("too-good", "Too good to be true")
def too_good(figures: Figures) -> Result:
    area = figures.main.auc
    if area < LEAK_AUC:
        return "pass", "The scores are not suspiciously perfect."
    return "fail" if area >= CERTAIN_AUC else "warn", (
        f"The scores are almost perfect (AUC {area:.3f}). That usually means they were made with the outcome "
        "already known, and will not repeat. Find out when and how they were made."
    )


@check("weak", "Strength of the ranking")
def strong_enough(figures: Figures) -> Result:
    if (area := figures.main.auc) >= 0.6:
        return "pass", f"AUC is {area:.2f}; under 0.60 would be weak."
    if figures.main.auc_low <= 0.5:
        return (
            "skipped",
            "The scores are not clearly better than chance, so their strength is beside the point.",
        )
    return "warn", (
        f"The ranking is weak (AUC {area:.2f}, under 0.60), so it gains little over picking at random. "
        "Use it only where mistakes are cheap, and look for better columns."
    )


@check("few-test-events", "Size of the test")
def enough_test_events(figures: Figures) -> Result:
    if figures.rows.test == 0:
        return "warn", (
            "No rows were held back, so every figure is in-sample: measured on the rows that the model learnt "
            "from, and likely too good. Test it on other rows before relying on it."
        )
    main = figures.main
    fewer, outcome = min((main.events, figures.event), (main.rows - main.events, figures.non_event))
    found = f"{count(fewer, 'case')} with {outcome}"
    if fewer >= LEAST_TEST_EVENTS:
        return "pass", f"The test rests on {found}; {LEAST_TEST_EVENTS} is the least to judge by."
    return "warn", (
        f"The test rests on only {found} (under {LEAST_TEST_EVENTS}), so its figures could be well off. "
        "Treat them as rough, and collect more rows."
    )


@check("overfit", "Results on unseen rows")
def overfit(figures: Figures) -> Result:
    if "test" not in figures.performance:
        return "skipped", "There are no test rows."
    train, test = figures.performance["train"], figures.performance["test"]
    areas = f"AUC {train.auc:.2f} in training, {test.auc:.2f} in the test"
    if train.auc - test.auc > 0.05 and train.auc > test.auc_high:
        return "warn", (
            f"The model does clearly worse on rows that it has not seen ({areas}), so part of what it learnt "
            "was chance or has changed. Go by the test figures, and try fewer variables (--max-variables)."
        )
    return "pass", f"The model does not do clearly worse on rows that it has not seen ({areas})."


@check("calibration", "Probabilities against outcomes")
def calibrated(figures: Figures) -> Result:
    if figures.judged is None or (figures.job == "score" and figures.main.events < 10):
        return _overall_count(figures)
    if (fit := figures.main.calibration) is None:
        return "skipped", "The scores are not probabilities, so only their order is judged."
    gap = f"{100 * fit.mean_gap:.1f} points"
    if not fit.is_off:
        if fit.gap_matters and figures.main.rows < 200:
            return (
                "skipped",
                f"Predicted and actual rates differ by {gap} on average: too few cases to judge by.",
            )
        why = "which chance can explain" if fit.gap_matters else "too little to matter"
        return "pass", f"Predicted and actual rates differ by {gap} on average, {why}."
    return "warn", (
        f"Predicted and actual rates differ by {gap} on average (overall {PERCENT.show(fit.predicted_rate)} "
        f"predicted, {PERCENT.show(figures.main.event_rate)} actual). Use the scores to rank cases, but do not "
        "read them as probabilities until the model is refitted on rows like these."
    )


def _overall_count(figures: Figures) -> Result:
    """Too few of one outcome for deciles can itself be the finding."""
    data = figures.data
    rows, expected = data.events + data.non_events, data.expected_events or 0
    if rows and abs(data.events - expected) > 2 + 4 * math.sqrt(max(0, expected * (1 - expected / rows))):
        return "warn", (
            f"Of {count(rows, 'case')} with an outcome, {data.events:,} had {figures.event}, where the model expects "
            f"about {expected:,.0f}. If the outcomes are not all in yet, leave them blank; if they are, refit."
        )
    return "skipped", "There are too few outcomes to compare the probabilities with."


@check("ks-rule", "KS rule of thumb")
def ks_rule(figures: Figures) -> Result:
    main = figures.main
    found = f"The gap between the outcomes (KS) peaks at {percent(main.ks)}, {percent(main.ks_share)} of the way down"
    if main.ks >= 0.4 and main.ks_share <= 0.4:
        return "pass", f"{found} the list. The usual wish is 40% or more, within the top 40%."
    return "note", (
        f"{found} the list. The usual wish is 40% or more, within the top 40%. "
        "That is a custom, not a test: judge by what the plan reaches."
    )
