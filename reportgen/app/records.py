"""What the page keeps on disk, and what its child processes hand back."""

from dataclasses import dataclass, field
from datetime import datetime

from reportgen.report.document.theme import Tone

Answers = dict[str, list[str]]  # by field, as typed


@dataclass
class Draft:
    """Uploaded files and the answers so far. They stay until they are a report, or are discarded."""

    id: str
    job: str
    files: list[str]
    answers: Answers
    parent: str | None = None  # the id of the report whose model or list it uses
    replaces: str | None = None  # the id of the report whose questions it answers
    problem: str | None = None  # why its last run gave no report


@dataclass(frozen=True)
class Glimpse:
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
    sources: list[str] = field(default_factory=list)  # how each file was read
    columns: list[Glimpse] = field(default_factory=list)
    outcomes: dict[str, int] = field(default_factory=dict)  # the outcome's values, and the rows of each
    chosen: Answers = field(
        default_factory=dict
    )  # the sheet, outcome and event: the user's, or else our guess
    problem: str | None = None


@dataclass(frozen=True)
class Doubt:
    """A column that the model leans on, and that nobody has yet said is known beforehand."""

    column: str
    why: str


@dataclass(frozen=True)
class Summary:
    title: str
    created: datetime
    verdict: str
    tone: Tone
    doubts: list[Doubt]
    findings: list[str]  # the others that deserve attention
    warnings: list[str]  # about its files
    has_list: bool


@dataclass(frozen=True)
class AppRecord:
    """app.json, in a report's folder. A report keeps the id of its draft."""

    draft: Draft
    summary: Summary
