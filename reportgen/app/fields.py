"""Settings as the fields of a form, and a form's answers as settings. The jobs do all the checking."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, get_args, get_origin, get_type_hints

from reportgen.app.purposes import FOR_A_PURPOSE, PURPOSES, WORDS, Purpose
from reportgen.app.records import Answers
from reportgen.config.settings import ABOUT, NONE, REPEATABLE, Settings

INTENT = "intent"  # the field for what the report is for; `purpose` is a setting
LIFT_SKIPS = "lift_skips"  # a box beside the conditions, for the value none
LIFT_SKIPS_LABEL = "Lift the model's own conditions"
OPERATORS = {
    "=": "is",
    "!=": "is not",
    ">": "is above",
    ">=": "is at least",
    "<": "is below",
    "<=": "is at most",
}
_HINTS = get_type_hints(Settings)
_SPELT_OUT = {"id": "identifier", "vif": "VIF", "sql": "SQL", "max": "maximum", "p": "p-value"}
_WIDGETS = {
    "COLUMN": "column",
    "KEY": "column",
    "CONDITION": "conditions",
    "FILE": "picture",
    "TABLE": "pairs",
}
_OWN_LISTS = {"sheet": "sheet", "event": "outcome", "non_event": "outcome"}
# The page chooses every folder and makes every format, and a purpose settles what it implies.
_WITHHELD = {
    *(name for name, about in ABOUT.items() if about.placeholder == "DIR"),
    *("formats", "quiet"),
    *(name for purpose in PURPOSES.values() for name in purpose.implies),
}


@dataclass(frozen=True, kw_only=True)
class FormField:
    name: str
    label: str
    hint: str
    group: str
    widget: str
    is_multiple: bool
    choices: dict[str, str]
    example: str

    @property
    def is_list(self) -> bool:
        return self.widget in ("column", "sheet", "outcome", "choice")

    @property
    def is_group(self) -> bool:
        """Whether it takes several inputs."""
        return self.widget == "conditions" or (self.is_list and self.is_multiple)

    @property
    def changes_the_preview(self) -> bool:
        return self.group in ("Input", "Columns", "Rows") and "build" in ABOUT[self.name].commands


def _choices(kind: Any) -> dict[str, str]:
    if kind == bool | None:
        return {"true": "Yes", "false": "No"}
    literals = [each for each in (kind, *get_args(kind)) if get_origin(each) is Literal]
    return {choice: choice for literal in literals for choice in get_args(literal)}


def _field(name: str) -> FormField:
    about = ABOUT[name]
    default = getattr(Settings, name)
    choices = _choices(_HINTS[name])
    words = " ".join(_SPELT_OUT.get(word, word) for word in name.split("_"))
    label, hint = WORDS.get(name, (words[0].upper() + words[1:], about.help))
    widget = _OWN_LISTS.get(name) or _WIDGETS.get(about.placeholder, "text")
    if choices or _HINTS[name] is bool:
        widget = "choice" if choices else "switch"
    example = str(default) if type(default) in (int, float, str) else ""
    if about.placeholder == "SHARE":
        widget = "share"
        hint = f"{hint} Write it like 25% or 0.25."
    elif widget == "pairs":
        hint = f"{hint} One on each line, as COLUMN=WORDS."
    elif widget == "text" and name in REPEATABLE:
        widget = "lines"
        hint = f"{hint} One on each line, as {about.placeholder}."
    return FormField(
        name=name,
        label=label,
        hint=hint,
        group=about.group,
        widget=widget,
        is_multiple=name in REPEATABLE,
        choices=choices,
        example=example,
    )


FIELDS = {name: _field(name) for name in ABOUT if name not in _WITHHELD}


def fields_of(job: str) -> dict[str, FormField]:
    return {name: field for name, field in FIELDS.items() if job in ABOUT[name].commands}


def has_purpose(job: str) -> bool:
    return job != "follow-up"


def intent_of(answers: Answers) -> str:
    return next((intent for intent in answers.get(INTENT, []) if intent in PURPOSES), next(iter(PURPOSES)))


def in_force(job: str, answers: Answers) -> dict[str, FormField]:
    """Answers for another purpose are kept, in case the user changes back, but are not used."""
    purpose = _purpose(job, answers)
    idle = set(FOR_A_PURPOSE) - set(purpose.asks) if purpose else set()
    return {name: field for name, field in fields_of(job).items() if name not in idle}


def as_settings(job: str, answers: Answers) -> dict[str, Any]:
    purpose = _purpose(job, answers)
    implied = purpose.implies if purpose else {}
    given: dict[str, Any] = {
        name: value for name, value in implied.items() if name in ABOUT and job in ABOUT[name].commands
    }
    for name, field in in_force(job, answers).items():
        if value := _value(field, answers.get(name, [])):
            given[name] = value
    if LIFT_SKIPS in answers and "skip" in in_force(job, answers):
        given["skip"] = [NONE, *given.get("skip", [])]
    return given


def as_answers(settings: dict[str, Any]) -> Answers:
    """From the keys of a settings file."""
    answers = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            typed = ["\n".join(f"{name}={words}" for name, words in value.items())]
        else:
            typed = [str(item) for item in (value if isinstance(value, list) else [value])]
        answers[key.replace("-", "_")] = typed
    return answers


def conditions(typed: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each is three inputs of one name: a column, an operator and a value."""
    return (row for row in zip(typed[::3], typed[1::3], typed[2::3], strict=False) if row[0] or row[2])


def _purpose(job: str, answers: Answers) -> Purpose | None:
    return PURPOSES[intent_of(answers)] if has_purpose(job) else None


def _value(field: FormField, typed: list[str]) -> object:
    if field.widget == "conditions":
        return [" ".join(row).strip() for row in conditions(typed)]
    if field.widget in ("lines", "pairs"):
        lines = [line.strip() for text in typed for line in text.splitlines() if line.strip()]
        pairs = (line.partition("=") for line in lines)
        return lines if field.widget == "lines" else {name.strip(): words.strip() for name, _, words in pairs}
    if field.is_multiple:
        return [text for text in typed if text]
    text = typed[0].strip() if typed else ""
    if field.widget == "picture":
        return text if text.startswith("data:") else ""  # anything else would be read as a path
    if field.widget == "share" and text.endswith("%"):
        try:
            return str(Decimal(text[:-1]) / 100)
        except ArithmeticError:
            return text
    return text
