"""Checks on what the columns hold, and on those that were left out."""

from reportgen.assessment.checks.check import Result, check
from reportgen.language.messages import listed, tr, tr_noop, tr_plural
from reportgen.language.numbers import TWO_PLACES, plain
from reportgen.language.options import Option
from reportgen.results import Built, Evaluated
from reportgen.wording.words import Words


@check("odd-values", tr_noop("Codes and mixed scales"))
def odd_values(figures: Built, words: Words) -> Result:
    sentences = [*_mixed_scales(figures, words), *_codes(figures, words), *_like_codes(figures, words)]
    if not sentences:
        return "pass", tr("No column of numbers mixes units or holds codes such as 999.")
    return "note", sentences[0], *sentences[1:]


def _mixed_scales(figures: Built, words: Words) -> list[str]:
    if not (mixed := [drop for drop in figures.model.drops if drop.cause == "mixture"]):
        return []
    sentences = [
        tr(
            "{column} was left out because it {mixes}.",
            column=words.name(drop.column),
            mixes=drop.others[0],
        )
        for drop in mixed[:3]
    ]
    if others := [drop.column for drop in mixed[3:]]:
        sentences.append(tr("Also left out for mixing scales: {columns}.", columns=words.named(others)))
    remedy = tr_plural(
        "To use it, put all its values on one scale.",
        "To use them, put the values of each on one scale.",
        len(mixed),
    )
    return [*sentences, remedy]


def _codes(figures: Built, words: Words) -> list[str]:
    if not (codes := figures.model.codes):
        return []
    places = [
        tr("{values} in {column}", values=listed([plain(code) for code in found]), column=words.name(name))
        for name, found in codes.items()
    ]
    number = sum(map(len, codes.values()))
    return [
        tr_plural(
            "{codes} looks like a code, so it has an effect of its own.",
            "{codes} look like codes, so each has an effect of its own.",
            number,
            codes=listed(places, 5),
        ),
        tr_plural(
            "If it only means unknown, say so with {blank}.",
            "If one of them only means unknown, say so with {blank}.",
            number,
            blank=Option("blank"),
        ),
    ]


def _like_codes(figures: Built, words: Words) -> list[str]:
    if not (names := figures.model.like_codes):
        return []
    return [
        tr(
            "The numbers in {columns} look like codes, but were treated as amounts.",
            columns=words.named(names, 5),
        ),
        tr(
            "If they are only labels, use {categorical}.",
            categorical=listed([Option("categorical", name) for name in names[:5]]),
        ),
    ]


def _with_areas(areas: dict[str, float], words: Words) -> list[str]:
    return [
        tr("{column} has AUC {auc}", column=words.name(name), auc=TWO_PLACES.show(area))
        for name, area in areas.items()
    ]


@check("leaks", tr_noop("Columns that reveal the outcome"))
def leaks(figures: Built, words: Words) -> Result:
    if not (found := figures.model.leaks):
        return "pass", tr("No column was left out for revealing the outcome.")
    return (
        "note",
        tr_plural(
            "{columns} was left out, because it seems to be filled in after the outcome.",
            "{columns} were left out, because they seem to be filled in after the outcome.",
            len(found),
            columns=words.named(list(found)),
        ),
        tr("Taken alone, {areas}.", areas=listed(_with_areas(found, words))),
        tr_plural(
            "If it is in fact known beforehand, bring it back with {keep}.",
            "Any that are in fact known beforehand can be brought back, with {keep}.",
            len(found),
            keep=listed([Option("keep", name) for name in found]),
        ),
    )


@check("dated-driver", tr_noop("Dates that predict"))
def dated_driver(figures: Built, words: Words) -> Result:
    if found := figures.dated_drivers:
        return (
            "note",
            tr(
                "The outcome varies with {columns}, but the model cannot use dates.",
                columns=words.named(list(found), 4),
            ),
            tr("Taken alone, {areas}.", areas=listed(_with_areas(found, words), 4)),
            tr(
                "If such a date is known beforehand, add a column for the time since then, such as an age or "
                "months as a customer, and build again."
            ),
        )
    if any(drop.cause == "date" for drop in figures.model.drops):
        return "pass", tr("The outcome does not clearly vary with any date that was left out.")
    return "skipped", tr("No date was left out.")


@check("predicted-labels", tr_noop("Scores or labels"))
def predicted_labels(figures: Evaluated, words: Words) -> Result:
    if not figures.label_like:
        return "pass", tr("The scores are graded, not just a predicted yes or no.")
    return (
        "warn",
        tr_plural(
            "{columns} holds only two values, so these results probably understate the model behind it.",
            "{columns} each hold only two values, so these results probably understate the models behind them.",
            len(figures.label_like),
            columns=words.named(figures.label_like),
        ),
        tr("The values look like predicted labels, which cannot rank {cases}.", cases=words.cases),
        tr("Export the probabilities instead."),
    )
