"""A job's message in the page's words: each flag becomes the label of its field, and the first shows where it goes."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from reportgen.app.fields import FIELDS
from reportgen.app.records import Answers
from reportgen.config.settings import ABOUT
from reportgen.language.options import flag
from reportgen.utils.text import clip

_NAMES = {flag(name): name for name in FIELDS} | {"--month-first": "day_first"}
_ABSENT = {"--force", "--config", *map(flag, ABOUT)} - set(_NAMES)
_PLACEHOLDERS = "|".join(
    re.escape(about.placeholder) for about in ABOUT.values() if about.placeholder.isupper()
)
# Quoted text is the user's, and is matched first so that it stays as it is.
_TOKEN = re.compile(
    r'"[^"\n]*"|(?P<verb>\b(?:[Aa]dd|as in|repeat|with) )?(?<![\w-])(?P<flag>--[a-z][a-z-]*)'
    rf'(?: or --month-first| (?:{_PLACEHOLDERS})\b(?:, once for each)?| (?P<value>"[^"\n]*"|[\w.-]*\d[\w-]*))?'
)
_BEFORE_A_VALUE = {
    "add ": "put {} in ",
    "Add ": "Put {} in ",
    "as in ": "such as {} in ",
    "with ": "with {} in ",
    "": "{} in ",
}
_BEFORE_A_LABEL = {"with ": "under ", "repeat ": "tick several under "}
_SENTENCE_END = re.compile(r'(?m)(?<=[.?] )(?=[A-Z][^"\n]*(?:"[^"\n]*"[^"\n]*)*$)|(?<=\n)')  # outside quotes


class Phrase(NamedTuple):
    text: str
    field: str | None = None  # whose label the text is


def reworded(message: str) -> list[Phrase]:
    return [part for sentence in _advice_that_applies(message) for part in _parts(sentence) if part.text]


def without_flags(message: str) -> str:
    """As plain text, where no field can be linked to."""
    return "".join(f"“{text}”" if field else text for text, field in reworded(message))


def names_a_field(message: str) -> bool:
    return any(part.field for part in reworded(message))


def field_for(message: str, answers: Answers, shown: Collection[str]) -> str | None:
    """The first that it names; or else the one whose answer it quotes, or whose name opens it."""
    named = [part.field for part in reworded(message)]
    quoted = [name for name, typed in answers.items() if any(f'"{clip(t)}"' in message for t in typed if t)]
    return next((name for name in (*named, *quoted, *message.split()[:2]) if name in shown), None)


def _advice_that_applies(message: str) -> list[str]:
    """A sentence about nothing but flags that the page lacks, such as --out, cannot be followed here."""

    def applies(sentence: str) -> bool:
        flags = {match["flag"] for match in _TOKEN.finditer(sentence)} - {None}
        return not (flags and flags <= _ABSENT)

    return list(filter(applies, _SENTENCE_END.split(message))) or [message]


def _parts(sentence: str) -> Iterator[Phrase]:
    at = 0
    for match in _TOKEN.finditer(sentence):
        if name := _NAMES.get(match["flag"]):
            verb, value = match["verb"] or "", match["value"]
            if value and verb in _BEFORE_A_VALUE:
                verb = _BEFORE_A_VALUE[verb].format(value)
            else:
                verb = _BEFORE_A_LABEL.get(verb, verb)
            yield Phrase(sentence[at : match.start()] + verb)
            yield Phrase(FIELDS[name].label, name)
            at = match.end()
    yield Phrase(sentence[at:])
