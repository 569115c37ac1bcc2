"""A job's messages in the page's words: where the command would name a flag, the page names a field."""

import secrets
from contextlib import AbstractContextManager

from reportgen.app.fields import FIELDS, LIFT_SKIPS_LABEL
from reportgen.app.records import Message, Phrase
from reportgen.config.settings import ABOUT, NONE
from reportgen.language.options import LazyText, Option, as_flag, naming_options

# Stands on each side of a field's name, while a message is text. No text of the user's can hold it.
_MARK = f"\N{OBJECT REPLACEMENT CHARACTER}{secrets.randbits(64)}\N{OBJECT REPLACEMENT CHARACTER}"
_SAME_FIELD = {
    Option("day_first"): Option("day_first", "Yes"),
    Option("month_first"): Option("day_first", "No"),
}


def message_of(text: LazyText) -> Message:
    """Of a refusal or the like. A line of advice about settings that the page lacks is left out."""
    with naming_options(_marked):
        first, *advice = str(text).split("\n")
    phrases = _phrases("\n".join([first, *filter(_can_be_followed, advice)]))
    settings = (_on_the_page(Option(setting)).setting for setting in text.settings)
    return Message(phrases, [setting for setting in dict.fromkeys(settings) if setting in FIELDS])


def marking_fields() -> AbstractContextManager[None]:
    """Text that is worded within is for `from_marked`."""
    return naming_options(_marked)


def from_marked(text: str) -> Message:
    phrases = _phrases(text)
    return Message(phrases, list(dict.fromkeys(phrase.field for phrase in phrases if phrase.field)))


def quoting_fields() -> AbstractContextManager[None]:
    """For plain text, where no field can be linked to."""

    def quoted(option: Option) -> str:
        return "".join(f"“{it.text}”" if it.field else it.text for it in _phrases(_marked(option)))

    return naming_options(quoted)


def _on_the_page(option: Option) -> Option:
    return _SAME_FIELD.get(option, option)


def _marked(option: Option) -> str:
    option = _on_the_page(option)
    if option.setting not in FIELDS:
        return f"{_MARK}{as_flag(option)}{_MARK}"
    field = f"{_MARK}{option.setting}{_MARK}"
    if option.value in (None, ABOUT[option.setting].placeholder):
        return field
    value = LIFT_SKIPS_LABEL if option == Option("skip", NONE) else option.value
    return f"“{value}” under {field}"


def _can_be_followed(line: str) -> bool:
    named = line.split(_MARK)[1::2]
    return not named or any(name in FIELDS for name in named)


def _phrases(marked: str) -> list[Phrase]:
    return [
        Phrase(FIELDS[piece].label, piece) if at % 2 and piece in FIELDS else Phrase(piece)
        for at, piece in enumerate(marked.split(_MARK))
        if piece
    ]
