"""Checks on the variables of a model that was just built."""

from reportgen.assessment.checks.check import Result, check, named
from reportgen.fitting.drivers import DOMINANT_AUC_LOSS
from reportgen.fitting.leaks import CERTAIN_AUC, SUSPECT_AUC
from reportgen.fitting.training import Record
from reportgen.prepare.identifiers import name_words
from reportgen.results import Figures
from reportgen.text import clip, count, listed

_SENSITIVE = {
    *("sex", "gender", "male", "female", "age", "agecat", "senior", "birth", "dob", "race", "ethnicity"),
    *("ethnic", "religion", "nationality", "foreign", "disability", "marital"),
}
_ASK = (
    "Is it known before the outcome? If not, these results will not repeat. "
    "The analyst can leave it out (--exclude) or confirm it (--keep)."
)
_CONFIRMED = "The analyst confirmed that it is known before the outcome."


def _record(figures: Figures) -> Record:
    assert figures.model is not None
    return figures.model


@check("too-good", "Too good to be true")
def gives_the_outcome_away(figures: Figures) -> Result:
    if names := [driver.name for driver in _record(figures).drivers if driver.auc_alone >= CERTAIN_AUC]:
        return "fail", (
            f"The outcome can be read almost perfectly from {named(figures, names)} alone. Such a column is "
            "nearly always filled in afterwards, and will not be there in time. Leave it out with --exclude."
        )
    train = figures.performance["train"]
    if min(train.auc, figures.main.auc) >= CERTAIN_AUC:
        exact = train.auc >= 0.9999 and min(train.events, train.rows - train.events) >= 100
        return "fail" if exact else "warn", (
            f"Together, the variables give the outcome almost perfectly (AUC {figures.main.auc:.3f}). Usually it "
            "was worked out from them, or one was changed afterwards. Find out, and leave that one out (--exclude)."
        )
    return "pass", "Neither one variable nor the whole model is almost perfect."


@check("dominant", "Reliance on one variable")
def dominant(figures: Figures) -> Result:
    record, full = _record(figures), figures.performance["train"].auc
    strong = {
        driver.name: driver.auc_without
        for driver in record.drivers
        if driver.auc_without is not None
        and (driver.auc_alone >= SUSPECT_AUC or full - driver.auc_without > DOMINANT_AUC_LOSS)
    }
    if not strong:
        return "pass", "The model does not hang on any one variable."
    doubted = [name for name in strong if name not in record.confirmed]
    first, *others = doubted or strong
    found = (
        f"The model leans heavily on {figures.label(first)}: without it, ranking quality (AUC) falls from {full:.2f} "
        f"to {strong[first]:.2f} in training.{f' Also very strong: {named(figures, others)}.' if others else ''}"
    )
    if not doubted:
        return "note", f"{found} {_CONFIRMED}"
    return "warn", f"{found} {_ASK}"


@check("one-sided", "Values that settle the outcome")
def one_sided(figures: Figures) -> Result:
    record = _record(figures)
    if not record.one_sided:
        return "pass", "No large group of cases has only one outcome."
    doubted = [name for name in record.one_sided if name not in record.confirmed]
    groups = [
        f"{figures.label(name)}: {clip(record.one_sided[name])}" for name in doubted or record.one_sided
    ]
    found = (
        f"The outcome is almost always the same for {listed(groups, 3)}, as when a column is filled in later."
    )
    return ("warn", f"{found} {_ASK}") if doubted else ("note", f"{found} {_CONFIRMED}")


@check("few-events", "Cases for the model's size")
def events_per_coefficient(figures: Figures) -> Result:
    terms, train = len(_record(figures).coefficients) - 1, figures.performance["train"]
    if not terms:
        return "skipped", "The model has no variables."
    fewer = min(train.events, train.rows - train.events)
    found = f"{count(fewer, 'training case')} of the rarer outcome for {count(terms, 'effect')}"
    if fewer >= 10 * terms:
        return "pass", f"There are {found}; ten for each is the usual least."
    return "warn", (
        f"There are only {found}, under ten for each, so the size of each effect is unsure. "
        "Collect more rows, or use fewer variables (--max-variables)."
    )


@check("leaks", "Columns that reveal the outcome")
def leaks(figures: Figures) -> Result:
    if names := [drop.column for drop in _record(figures).drops if drop.reason == "leak"]:
        return "note", (
            f"Left out because they seem to be filled in after the outcome: {named(figures, names)}. "
            "If one is truly known beforehand, bring it back with --keep."
        )
    return "pass", "No column was left out for revealing the outcome."


@check("firth", "Method of fitting")
def separation(figures: Figures) -> Result:
    record = _record(figures)
    if record.method == "ml":
        return "pass", "The usual method, maximum likelihood, converged."
    cause = f"Some values of {named(figures, record.separating)} have only one outcome, so " * bool(
        record.separating
    )
    return "note", (
        f"{cause}Firth's method was used. It keeps every effect finite; read very large ones by their interval."
    )


@check("collinearity", "Variables that overlap")
def collinearity(figures: Figures) -> Result:
    if names := _record(figures).collinear:
        return "note", (
            f"Kept although they overlap with others: {named(figures, names)}. "
            "The scores are sound, but read these effects together, not one by one."
        )
    return "pass", "No variable largely repeats the others."


@check("sign-flip", "Direction of the effects")
def sign_flips(figures: Figures) -> Result:
    if names := [driver.name for driver in _record(figures).drivers if driver.against_raw_rates]:
        return "note", (
            f"For {named(figures, names)}, an effect points the other way from the plain rates. That happens when "
            "other variables explain the plain difference. Read it as a comparison of otherwise alike cases."
        )
    return "pass", "No effect clearly contradicts the plain rates."


@check("sensitive", "Personal characteristics")
def sensitive(figures: Figures) -> Result:
    if names := [d.name for d in _record(figures).drivers if _SENSITIVE & set(name_words(d.name))]:
        return "note", (
            f"Going by the name, {named(figures, names)} may describe a person's sex, age, origin or the like. "
            "Check that you may decide on that; if not, the analyst can exclude it."
        )
    return "pass", "No variable is named like sex, age or ethnicity. Others may still stand in for them."
