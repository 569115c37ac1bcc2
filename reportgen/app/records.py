"""What the page keeps on disk, and what its child processes hand back."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Self

from pydantic import BeforeValidator

from reportgen.report.document.theme import Tone

Answers = dict[str, list[str]]  # by field, as typed


@dataclass(frozen=True)
class Phrase:
    text: str
    field: str | None = None  # whose label the text is


@dataclass(frozen=True)
class Message:
    phrases: list[Phrase]
    fields: list[str]  # those that it concerns, the likeliest fix first

    @classmethod
    def plain(cls, text: str) -> Self:
        return cls([Phrase(text)], [])

    def __str__(self) -> str:
        return "".join(phrase.text for phrase in self.phrases)


# Release 0.2.0 stored the command's own text, which is shown as it is.
StoredMessage = Annotated[
    Message, BeforeValidator(lambda it: Message.plain(it) if isinstance(it, str) else it)
]


@dataclass
class Draft:
    """Uploaded files and the answers so far. They stay until they are a report, or are discarded."""

    id: str
    job: str
    files: list[str]
    answers: Answers
    parent: str | None = None  # the id of the report whose model or list it uses
    replaces: str | None = None  # the id of the report whose questions it answers
    problem: StoredMessage | None = None  # why its last run gave no report


@dataclass(frozen=True)
class ColumnPreview:
    """One column, before anything is fitted."""

    name: str
    kind: str
    cells: list[str]
    fate: str = ""
    is_used: bool = True

    @property
    def is_numeric(self) -> bool:
        return self.kind == "number"


@dataclass
class Preview:
    basis: Answers  # those that it depends on
    sheets: list[str] = field(default_factory=list)
    sources: list[Message] = field(default_factory=list)  # how each file was read
    columns: list[ColumnPreview] = field(default_factory=list)
    outcomes: dict[str, int] = field(default_factory=dict)  # the outcome's values, and the rows of each
    # The sheet, outcome and event: the user's, or else our guess.
    chosen: Answers = field(default_factory=dict)
    problem: Message | None = None


@dataclass(frozen=True)
class SuspectColumn:
    """A column that the model leans on, and that nobody has yet said is known beforehand."""

    column: str
    why: str


@dataclass(frozen=True)
class ReportSummary:
    title: str
    created: datetime
    verdict: str
    tone: Tone
    doubts: list[SuspectColumn]
    findings: list[StoredMessage]  # the others that a setting can settle
    warnings: list[StoredMessage]  # about its files
    has_list: bool


@dataclass(frozen=True)
class AppRecord:
    """app.json, in a report's folder. A report keeps the id of its draft."""

    draft: Draft
    summary: ReportSummary
