"""Checks on how well the scores did."""

import math

from reportgen.assessment.checks.check import LEAST_TEST_EVENTS, Result, check, lacks_deciles
from reportgen.fitting.leaks import CERTAIN_AUC, LEAK_AUC
from reportgen.language.numbers import PERCENT, percent
from reportgen.results import Applied, Built, Evaluated, Figures, Scored
from reportgen.wording.words import Words

_CLEAR_FALL = 0.05  # of AUC


@check("chance", "Comparison with chance")
def better_than_chance(figures: Figures, words: Words) -> Result:
    main = figures.main
    area = (
        f"AUC {main.auc:.2f}, likely between {main.auc_low:.2f} and {main.auc_high:.2f}; 0.50 is a coin toss"
    )
    if isinstance(figures, Built) and not figures.model.drivers:
        remedy = "Look for other columns, or collect more rows."
        if leaks := [drop.column for drop in figures.model.drops if drop.reason == "leak"]:
            remedy = f"Left out as revealing the outcome: {words.named(leaks)}. If it is known beforehand, --keep it."
        return "fail", (
            f"No column helps to pick out {words.events}, so every {words.case} gets the same score. {remedy}"
        )
    if main.auc_high < 0.5 and figures.basis != "folds":
        cause = (
            "The link in the training rows is reversed in the test rows; check how they were split."
            if isinstance(figures, Built)
            else "Probably a high score means the opposite outcome: check --event, or reverse the score."
        )
        return "fail", f"The scores rank {words.cases} backwards ({area}). {cause}"
    if main.auc_low <= 0.5:
        return "fail", (
            f"The scores may be no better than picking at random ({area}). Collect more rows or better columns."
        )
    return "pass", f"The scores rank {words.cases} clearly better than chance ({area})."


@check("too-good", "Too good to be true")
def too_good(figures: Evaluated, words: Words) -> Result:
    area = figures.main.auc
    if area < LEAK_AUC:
        return "pass", "The scores are not suspiciously perfect."
    return "fail" if area >= CERTAIN_AUC else "warn", (
        f"The scores are almost perfect (AUC {area:.3f}). That usually means they were made with the outcome "
        "already known, and will not repeat. Find out when and how they were made."
    )


@check("weak", "Strength of the ranking")
def strong_enough(figures: Figures, words: Words) -> Result:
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
def enough_test_events(figures: Figures, words: Words) -> Result:
    if figures.basis == "train":
        return "warn", (
            "No rows were held back, so every figure is in-sample: measured on the rows that the model learnt "
            "from, and likely too good. Test it on other rows before relying on it."
        )
    found = f"{words.count(figures.main.rarer_cases)} with the rarer outcome"
    if figures.main.rarer_cases >= LEAST_TEST_EVENTS:
        return "pass", f"The test rests on {found}; {LEAST_TEST_EVENTS} is the least to judge by."
    remedy = (
        "collect more rows, or test on them all with --folds 5"
        if figures.basis == "test"
        else "collect more rows"
    )
    return "warn", (
        f"The test rests on only {found} (under {LEAST_TEST_EVENTS}), so its figures could be well off. "
        f"Treat them as rough, and {remedy}."
    )


@check("overfit", "Results on unseen rows")
def overfit(figures: Built, words: Words) -> Result:
    if figures.basis == "train":
        return "skipped", "There are no test rows."
    train, test = figures.performance["train"], figures.main
    areas = f"AUC {train.auc:.2f} in training, {test.auc:.2f} in the test"
    # Every model does a little better on its own rows, and the more so the fewer they are.
    luck = math.hypot(train.auc - train.auc_low, test.auc_high - test.auc)
    if train.auc - test.auc > _CLEAR_FALL + luck:
        return "warn" if test.rarer_cases >= LEAST_TEST_EVENTS else "note", (
            f"The model does clearly worse on rows that it has not seen ({areas}), so part of what it learnt "
            "was chance or has changed. Go by the test figures, and try a model with fewer variables."
        )
    return "pass", f"The model does not do clearly worse on rows that it has not seen ({areas})."


@check("over-time", "Results on later rows")
def lasts(figures: Built, words: Words) -> Result:
    if figures.split.method == "date":
        return "skipped", "The test rows are the latest ones, so every figure already shows this."
    if (later := figures.over_time) is None:
        return "skipped", "No date spans enough of the rows to test the model on the later ones."
    column, overall = words.name(later.column), figures.main.auc
    found = f"rows with {column} from {later.start} on (AUC {later.auc:.2f}, against {overall:.2f} overall)"
    if (
        usual := min(overall, later.expected_auc)
    ) - later.auc > _CLEAR_FALL and later.auc_high + 0.02 < usual:
        return "warn", (
            f"The links fade with time: fitted to the earlier rows, the model ranks clearly worse on {found}. "
            f'Expect that of future rows too. To judge it so, build again with --date "{later.column}".'
        )
    return "pass", f"Fitted to the earlier rows, the model does not fall clearly short on {found}."


@check("calibration", "Probabilities against outcomes")
def calibrated(figures: Figures, words: Words) -> Result:
    if isinstance(figures, Applied) and lacks_deciles(figures):
        return _overall_count(figures, words)
    if (fit := figures.main.calibration) is None:
        return "skipped", "The scores are not probabilities, so only their order is judged."
    gap = f"Predicted and actual rates differ by {100 * fit.mean_gap:.1f} points on average"
    if not fit.is_off:
        if fit.gap_matters and figures.main.rows < 200:
            return "skipped", f"{gap}: too few {words.cases} to judge by."
        return "pass", f"{gap}, {'which chance can explain' if fit.gap_matters else 'too little to matter'}."
    if isinstance(figures, Scored) and fit.is_like_a_campaign and not figures.strategy:
        return "note", f"{gap}, nearly all of it among the highest scores."
    return "warn", (
        f"{gap} (overall {PERCENT.show(fit.predicted_rate)} predicted, {PERCENT.show(figures.main.event_rate)} "
        f"actual). Use the scores to rank {words.cases}, but do not read them as probabilities until the model is "
        "refitted on rows like these."
    )


def _overall_count(figures: Applied, words: Words) -> Result:
    """Too few of one outcome for deciles can itself be the finding."""
    data, expected = figures.data, figures.expected_events
    rows = data.events + data.non_events
    if rows and abs(data.events - expected) > 2 + 4 * math.sqrt(max(0, expected * (1 - expected / rows))):
        return "warn", (
            f"Of {words.count(rows)} with an outcome, {data.events:,} had {words.event}, where the model expects "
            f"about {expected:,.0f}. If the outcomes are not all in yet, leave them blank; if they are, refit."
        )
    return "skipped", "There are too few new outcomes to compare the probabilities with."


@check("ks-rule", "KS rule of thumb")
def ks_rule(figures: Figures, words: Words) -> Result:
    main = figures.main
    found = (
        f"The gap between the outcomes (KS) peaks at {percent(main.ks)}, {percent(main.ks_share)} of the way down "
        "the list. The usual wish is 40% or more, within the top 40%."
    )
    if main.ks >= 0.4 and main.ks_share <= 0.4:
        return "pass", found
    return "note", f"{found} That is a custom, not a test: judge by what the plan reaches."
