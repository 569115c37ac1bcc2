"""Checks on the variables of a model that was just built."""

from reportgen.assessment.checks.check import Result, check
from reportgen.fitting.drivers import Driver
from reportgen.fitting.leaks import CERTAIN_AUC, SUSPECT_AUC
from reportgen.fitting.questions import LEANS_ON
from reportgen.language.messages import listed
from reportgen.prepare import hints
from reportgen.results import Built, Status
from reportgen.utils.text import clip, count
from reportgen.wording.words import Words

_ASK = (
    "Is it known before the outcome? If not, these results will not repeat. "
    "The analyst can leave it out (--exclude) or confirm it (--keep)."
)
_CONFIRMED = "The analyst confirmed that it is known before the outcome."


@check("too-good", "Too good to be true")
def gives_the_outcome_away(figures: Built, words: Words) -> Result:
    record, train = figures.model, figures.performance["train"]
    if names := [driver.name for driver in record.drivers if (driver.auc_alone or 0) >= CERTAIN_AUC]:
        return "fail", (
            f"The outcome can be read almost perfectly from {words.named(names)} alone. Such a column is "
            "nearly always filled in afterwards, and will not be there in time. Leave it out with --exclude."
        )
    if min(train.auc, figures.main.auc) < CERTAIN_AUC:
        return "pass", "Neither one variable nor the whole model is almost perfect."
    found = f"Together, the variables give the outcome almost perfectly (AUC {figures.main.auc:.3f})."
    concerned = [
        d.name for d in record.drivers if d.auc_alone and d.importance >= 0.05 and not d.could_be_chance
    ]
    if not (doubted := [name for name in concerned if name not in record.confirmed]) and record.confirmed:
        return "note", f"{found} The analyst confirmed that they are known before the outcome."
    exact = train.auc >= 0.9999 and train.rarer_cases >= 100
    return "fail" if exact else "warn", (
        f"{found} Usually it was worked out from them, or one was changed afterwards. Find out; then leave that "
        f"one out (--exclude), or confirm each of {words.named(doubted) or 'them'} (--keep)."
    )


def leaned_on(figures: Built) -> list[Driver]:
    """Those without which the model would rank much worse, alone or together, or that are very strong. Worst first."""
    doubted = figures.proviso.columns if figures.proviso else []
    strong = [
        driver
        for driver in figures.model.drivers
        if driver.name in doubted
        or _is_missed(figures, driver)
        or (driver.auc_without is not None and (driver.auc_alone or 0) >= SUSPECT_AUC)
    ]
    return sorted(strong, key=lambda driver: driver.auc_without or 0)


def _is_suspect(driver: Driver) -> bool:
    is_length = driver.form != "levels" and hints.says_length_of_time(driver.name)
    return (driver.auc_alone or 0) >= SUSPECT_AUC or is_length or _is_follow_up(driver)


def _is_follow_up(driver: Driver) -> bool:
    """Named beyond doubt as the time until the outcome, and so wrong in a model however little it adds."""
    return driver.form in ("line", "bands") and hints.says_time_to_outcome(driver.name)


def _is_missed(figures: Built, driver: Driver) -> bool:
    """A variable can be very strong alone, and yet have stand-ins."""
    return driver.auc_without is not None and figures.main.auc - driver.auc_without > LEANS_ON


def proviso(figures: Built, words: Words) -> str | None:
    """What the verdict takes for granted, since data cannot show when a column was filled in."""
    if (found := figures.proviso) is None:
        return None
    names = words.named(found.columns, len(found.columns))
    if len(found.columns) == 1:
        return f"provided that {names} is known beforehand; without it, AUC is {found.auc_without:.2f}"
    return f"provided that {names} are known beforehand; without them, AUC is {found.auc_without:.2f}"


@check("dominant", "Reliance on one variable")
def dominant(figures: Built, words: Words) -> Result:
    strong, confirmed = leaned_on(figures), figures.model.confirmed
    lengths = [
        d for d in figures.model.drivers if _is_follow_up(d) and d.name not in confirmed and d not in strong
    ]
    if lengths:
        named = words.name(lengths[0].name)
        return "warn", f"Going by its name, {named} is how long each {words.case} was followed. {_ASK}"
    if not strong:
        return "pass", "The model does not hang on any one variable."
    doubted = [driver for driver in strong if driver.name not in figures.model.confirmed]
    status: Status = "warn" if any(map(_is_suspect, doubted)) else "note"
    area = figures.main.auc
    if figures.proviso and len(figures.proviso.columns) > 1:
        names = words.named(figures.proviso.columns, len(figures.proviso.columns))
        return status, (
            f"The model's ranking quality (AUC {area:.2f}) leans on {names}: without them it is "
            f"{figures.proviso.auc_without:.2f}. Is each known before the outcome? If not, these results will not "
            "repeat. The analyst can leave each out (--exclude) or confirm it (--keep)."
        )
    first = (doubted or strong)[0]
    name, alone, without = words.name(first.name), first.auc_alone or 0, first.auc_without
    if not _is_missed(figures, first):
        found = (
            f"Alone, {name} almost settles the outcome (AUC {alone:.2f}), though without it the model still has "
            f"{without:.2f}."
        )
    elif alone >= SUSPECT_AUC:
        found = (
            f"The model's ranking quality (AUC {area:.2f}) leans on {name}: alone it reaches {alone:.2f}, and "
            f"without it the model has {without:.2f}."
        )
    else:
        found = f"The model's ranking quality (AUC {area:.2f}) leans on {name}: without it the model has {without:.2f}."
    return status, f"{found} {_ASK if doubted else _CONFIRMED}"


@check("one-sided", "Values that settle the outcome")
def one_sided(figures: Built, words: Words) -> Result:
    record = figures.model
    if not record.one_sided:
        return "pass", f"No large group of {words.cases} has only one outcome."
    doubted = [name for name in record.one_sided if name not in record.confirmed]
    groups = [f"{words.name(name)}: {clip(record.one_sided[name])}" for name in doubted or record.one_sided]
    found = (
        f"The outcome is almost always the same for {listed(groups, 3)}, as when a column is filled in later."
    )
    return ("warn", f"{found} {_ASK}") if doubted else ("note", f"{found} {_CONFIRMED}")


@check("few-events", "Rows for the model's size")
def events_per_coefficient(figures: Built, words: Words) -> Result:
    if not (terms := len(figures.model.coefficients) - 1):
        return "skipped", "The model has no variables."
    fewer = figures.performance["train"].rarer_cases
    found = f"{words.count(fewer)} with the rarer outcome to learn {count(terms, 'effect')} from"
    if fewer >= 10 * terms:
        return "pass", f"There are {found}; ten for each is the usual least."
    return "warn", (
        f"There are only {found}, under ten for each, so the size of each effect is unsure. "
        f"Collect more rows, or use fewer variables ({'--max-variables' if figures.model.selected else '--feature'})."
    )


@check("firth", "Method of fitting")
def separation(figures: Built, words: Words) -> Result:
    record = figures.model
    if record.method == "ml":
        return "pass", "The usual method, maximum likelihood, converged."
    advice = "It keeps every effect finite; read very large ones by their interval."
    if not record.separating:
        return "note", f"Firth's method was used. {advice}"
    if any(pairing.name in record.separating for pairing in record.combinations):
        return (
            "note",
            f"Some combination of values has only one outcome, so Firth's method was used. {advice}",
        )
    names = words.named(record.separating)
    return "note", f"Some values of {names} have only one outcome, so Firth's method was used. {advice}"


@check("collinearity", "Variables that overlap")
def collinearity(figures: Built, words: Words) -> Result:
    if names := figures.model.collinear:
        return "note", (
            f"Kept although they overlap with others: {words.named(names)}. "
            "The scores are sound, but read these effects together, not one by one."
        )
    return "pass", "No variable largely repeats the others."


@check("sign-flip", "Direction of the effects")
def sign_flips(figures: Built, words: Words) -> Result:
    if names := [
        driver.name
        for driver in figures.model.drivers
        if driver.against_raw_rates and driver.form != "combination"
    ]:
        return "note", (
            f"For {words.named(names)}, an effect points the other way from the plain rates. That happens when other "
            f"variables explain the plain difference. Read it as a comparison of otherwise alike {words.cases}."
        )
    return "pass", "No effect clearly contradicts the plain rates."


@check("sensitive", "Personal characteristics")
def sensitive(figures: Built, words: Words) -> Result:
    variables = [driver.name for driver in figures.model.drivers if driver.form != "combination"]
    if names := [name for name in variables if hints.says_personal_characteristic(name)]:
        return "note", (
            f"Going by the name, {words.named(names)} may describe a person's sex, age, origin or the like. "
            "Check that you may decide on that; if not, the analyst can exclude it."
        )
    return "skipped", (
        "Only English names for sex, age, origin, religion, disability and marriage were looked for, and none was "
        "found. Read the list of drivers yourself; --segment compares the results of any groups."
    )
