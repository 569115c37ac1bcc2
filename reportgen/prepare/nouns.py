"""The reader's own words for a row and for an event."""

import re
from typing import Literal

from reportgen.model.stored import Nouns, Target
from reportgen.prepare.identifiers import party_noun
from reportgen.prepare.known import Known
from reportgen.prepare.yes_and_no import NO
from reportgen.settings import Settings
from reportgen.text import fold, name_words, tidy

_IRREGULAR = {"person": "people", "child": "children", "man": "men", "woman": "women", "staff": "staff"}
# The starts of words.
_WANTED = (
    *("bought", "buy", "purchas", "sale", "sold", "order", "conver", "respon", "accept", "subscri", "sign", "won"),
    *("renew", "retain", "stay", "upgrad", "upsell", "donat", "click", "book", "enrol", "paid", "repaid", "attend"),
)  # fmt: skip
_UNWANTED = (
    *("cancel", "churn", "lost", "laps", "left", "terminat", "abandon", "returned", "refund", "fraud"),
    *("default", "fail", r"late\b", "reject", "declin", "drop", "complain"),
)


def nouns_for(settings: Settings, known: Known, stored: Nouns | None) -> Nouns:
    """As given, else as the model has them, else as a column such as Customer ID says, unless its values repeat."""
    stored = stored or Nouns()
    word = tidy(settings.case_noun or "") or (stored.cases if stored.cases != Nouns.cases else None)
    if (
        not word
        and known.id
        and known.amounts.counts is None
        and len(known.id.spellings) == (known.id.codes >= 0).sum()
    ):
        word = party_noun(known.id.name)
    word = word or ("applicants" if settings.decision == "approve" else Nouns.cases)
    return Nouns(*_both_forms(word), tidy(settings.event_noun or "") or stored.events)


def _both_forms(word: str) -> tuple[str, str]:
    """The singular and the plural, from either."""
    start, _, last = word.rpartition(" ")
    start += " " if start else ""
    for one, many in _IRREGULAR.items():
        if last in (one, many):
            return start + one, start + many
    if re.search("[^aeiou]ies$", word):
        return word[:-3] + "y", word
    if re.search("(ss|x|ch|sh)es$", word):
        return word[:-2], word
    if word.endswith("s") and not word.endswith("ss"):
        return word[:-1], word
    if re.search("[^aeiou]y$", word):
        return word, word[:-1] + "ies"
    if not word.isascii() or not word[-1].islower():
        return word, word
    return word, word + ("es" if re.search("(s|x|ch|sh)$", word) else "s")


def likely_aim(target: Target, events: str | None) -> Literal["fewer", "more"]:
    """Whether a campaign would want more of this event, going by its names. Most want fewer."""
    names = " , ".join(" ".join(name_words(name)) for name in (target.column, target.event, events or ""))
    # The unwanted come first, for "Subscription cancelled".
    for stems, wanted in ((_UNWANTED, False), (_WANTED, True)):
        if found := re.search(rf"((?<!yes )\b(?:no|not|non) )?\b(?:{'|'.join(stems)})", names):
            is_denied = (fold(target.event) in NO) != bool(found[1])
            return "more" if wanted != is_denied else "fewer"
    return "fewer"
