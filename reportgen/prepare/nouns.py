"""The reader's own words for a row and for an event."""

import re

from reportgen.config.settings import Settings
from reportgen.model.stored import Nouns
from reportgen.prepare.hints import party_noun
from reportgen.prepare.labelled import Labelled
from reportgen.utils.text import tidy

_IRREGULAR = {"person": "people", "child": "children", "man": "men", "woman": "women", "staff": "staff"}


def nouns_for(settings: Settings, labelled: Labelled, stored: Nouns | None) -> Nouns:
    """As given, else as the model has them, else as a column such as Customer ID says, unless its values repeat."""
    stored = stored or Nouns()
    word = tidy(settings.case_noun or "") or (stored.cases if stored.cases != Nouns.cases else None)
    if (
        not word
        and labelled.id
        and labelled.amounts.counts is None
        and len(labelled.id.spellings) == (labelled.id.codes >= 0).sum()
    ):
        word = party_noun(labelled.id.name)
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
