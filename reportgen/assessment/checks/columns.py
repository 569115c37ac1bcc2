"""Checks on what the columns hold, and on those that were left out."""

from reportgen.assessment.checks.check import Result, check
from reportgen.language.messages import listed
from reportgen.language.numbers import plain
from reportgen.results import Built, Evaluated
from reportgen.utils.shell import quoted
from reportgen.wording.words import Words


@check("odd-values", "Codes and mixed scales")
def odd_values(figures: Built, words: Words) -> Result:
    mixed = [f"{words.name(d.column)} {d.others[0]}" for d in figures.model.drops if d.cause == "mixture"]
    codes = [
        f"{listed([plain(code) for code in found])} in {words.name(name)}"
        for name, found in figures.model.codes.items()
    ]
    messages = []
    if mixed:
        messages.append(
            f"Left out as not one quantity: {listed(mixed, 4)}. Put the values on one scale to use them."
        )
    if codes:
        messages.append(
            f"Far from the other values, and so treated apart from them, as a code would be: {listed(codes, 5)}. "
            "If one only means unknown, say so with --blank."
        )
    if like_codes := figures.model.like_codes:
        flags = " ".join(f"--categorical {quoted(name)}" for name in like_codes[:5])
        messages.append(
            f"The numbers in {words.named(like_codes, 5)} were taken as amounts, but look like codes. "
            f"If they only name things, give {flags}."
        )
    if messages:
        return "note", " ".join(messages)
    return "pass", "No number column holds codes such as 999, or mixes units."


@check("leaks", "Columns that reveal the outcome")
def leaks(figures: Built, words: Words) -> Result:
    if found := figures.model.leaks:
        named = listed([f"{words.name(name)} (AUC {area:.2f} alone)" for name, area in found.items()])
        flags = listed([f"--keep {quoted(name)}" for name in found])
        if len(found) == 1:
            return "note", (
                f"{named} was left out, because it seems to be filled in after the outcome. If it is known "
                f"beforehand, the model would be better with it: give {flags}."
            )
        return "note", (
            f"{named} were left out, because they seem to be filled in after the outcome. If one is known "
            f"beforehand, the model would be better with it. To bring them back, give {flags}."
        )
    return "pass", "No column was left out for revealing the outcome."


@check("dated-driver", "Dates that predict")
def dated_driver(figures: Built, words: Words) -> Result:
    if found := [
        f"{words.name(name)} (AUC {area:.2f} alone)" for name, area in figures.dated_drivers.items()
    ]:
        return "note", (
            f"Dates are left out, yet the outcome goes with {listed(found, 4)}. If the date is known beforehand, "
            "add a column of the time since then, such as an age or months as a customer, and build again."
        )
    if any(drop.cause == "date" for drop in figures.model.drops):
        return "pass", "No date that was left out goes clearly with the outcome."
    return "skipped", "No date was left out."


@check("predicted-labels", "Scores or labels")
def predicted_labels(figures: Evaluated, words: Words) -> Result:
    if not figures.label_like:
        return "pass", f"The scores grade the {words.cases}."
    return "warn", (
        f"{words.named(figures.label_like)} holds only two values, like predicted labels rather than scores. Labels "
        f"cannot rank {words.cases}, so gain, lift and AUC understate the model. Export its probabilities instead."
    )
