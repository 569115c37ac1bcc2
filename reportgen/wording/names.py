"""Columns and outcomes as words: InternetService is internet service, and Churn = Yes is churn."""

import re

from reportgen.language.messages import tr, tr_noop
from reportgen.model.stored import Target
from reportgen.prepare.yes_and_no import NO, YES
from reportgen.utils.text import clip, fold, name_words

_HUMPS = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_JOINERS = re.compile(r"_+|(?<=[^\W\d]{2})\.(?=[^\W\d])")
_SHORT_WORDS = {
    "age",
    "sex",
    "job",
    "pay",
    "loan",
    "rate",
    "type",
    "term",
    "year",
    "days",
    "debt",
    "bill",
    "of",
    "to",
}

# The usual names of an outcome, each under the noun that a sentence needs.
_NOUNS = {
    tr_noop("churn"): "churn churned",
    tr_noop("default"): "default defaulted",
    tr_noop("attrition"): "attrition",
    tr_noop("fraud"): "fraud fraudulent",
    tr_noop("conversion"): "conversion converted convert",
    tr_noop("response"): "response responded",
    tr_noop("purchase"): "purchase purchased bought",
    tr_noop("cancellation"): "cancellation cancelled canceled cancel",
    tr_noop("renewal"): "renewal renewed",
    tr_noop("survival"): "survival survived",
    tr_noop("death"): "death died dead",
    tr_noop("admission"): "admission admit admitted",
    tr_noop("approval"): "approval approved",
    tr_noop("departure"): "left exited",
    tr_noop("dropout"): "dropout",
    tr_noop("readmission"): "readmission readmitted",
    tr_noop("failure"): "failure failed",
}
_NOUN_OF = {word: noun for noun, words in _NOUNS.items() for word in words.split()}
_FILLERS = {"is", "has", "had", "did", "was", "flag", "value", "label", "status", "ind", "indicator", "yn"}
_WHEN = {"next", "month", "year", "payment", "customer"}
_SAYS_NOTHING = {"y", "target", "outcome", "class", "result", "event", "dv", "dependent"}


def as_words(name: str) -> str:
    """For the middle of a sentence. Acronyms and units stay, and so does a name with capitals that are its own."""
    parts = _HUMPS.sub(" ", _JOINERS.sub(" ", name)).split()
    if not parts:
        return name
    is_shouted = name.isupper()
    is_titled = all(part[0].isupper() or not part[0].isalpha() or len(part) < 4 for part in parts)
    if not (is_shouted or is_titled):  # Sales in France
        return " ".join([_lowered(parts[0], is_shouted), *parts[1:]])
    return " ".join(_lowered(part, is_shouted) for part in parts)


def _lowered(word: str, is_shouted: bool) -> str:
    if not word.isalpha() or len(word) == 1:
        return word
    if word.istitle() or (is_shouted and (word.lower() in _SHORT_WORDS or _is_pronounceable(word))):
        return word.lower()
    return word


def _is_pronounceable(word: str) -> bool:
    """DURATION is a word in capitals; CLTV, BMI and DEBTINC are not."""
    vowels = sum(letter in "AEIOU" for letter in word)
    return len(word) > 4 and vowels >= len(word) / 3 and not re.search("[^AEIOUY]{4}", word)


def is_plain_yes(target: Target) -> bool:
    return not target.other_events and fold(target.event) in YES


def outcome_noun(target: Target, column: str) -> str | None:
    """Such as churn. `column` is the target's name, or the label that the user gave it."""
    told = target.column != column
    words = [
        word for word in name_words(column if is_plain_yes(target) else target.event) if word not in _FILLERS
    ]
    core = [word for word in words if word not in _WHEN]
    if len(core) == 1 and core[0] in _NOUN_OF and not target.other_events:
        return tr(_NOUN_OF[core[0]])
    return as_words(column) if told and is_plain_yes(target) else None


def outcome_name(target: Target, column: str) -> str | None:
    """What to put in quotes where there is no noun: the column, the value, or both. None if neither says anything."""
    is_nameless = all(word in _SAYS_NOTHING | _FILLERS for word in name_words(column))
    values = tr(" or ").join(clip(value, 30) for value in target.events)
    is_worded = all(
        len(name_words(value)) and len(value) > 2 and fold(value) not in (*YES, *NO)
        for value in target.events
    )
    if is_worded:
        return clip(values, 60)
    if is_nameless:
        return None
    name = clip(_JOINERS.sub(" ", column), 40)
    return name if is_plain_yes(target) else f"{name}: {values}"
