"""What a job found, frozen. Figures are aggregates and may be passed around; a Run also holds rows."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

import pyarrow as pa

from reportgen.arrays import Floats, Ints
from reportgen.fitting.training import Record
from reportgen.intake import Repair, Source
from reportgen.metrics.cutoffs import Cutoff
from reportgen.metrics.discrimination import Comparison
from reportgen.metrics.lookup import Lookup
from reportgen.metrics.performance import Performance, Segment
from reportgen.metrics.plan import Plan
from reportgen.metrics.ranking import Ranking
from reportgen.model.stored import Baseline, Model, Verdict
from reportgen.prepare.outcome import Target
from reportgen.prepare.profile import ColumnProfile
from reportgen.settings import Settings
from reportgen.text import clip

Job = Literal["build", "score", "evaluate"]
Status = Literal["pass", "note", "warn", "fail", "skipped"]
SAMPLES = ("train", "test", "new", "excluded")
SCORE = "(Score)"
MOST_LISTED = 10_000


@dataclass(frozen=True)
class RowCounts:
    read: int
    train: int
    test: int
    new: int
    excluded: int


@dataclass(frozen=True)
class DataFigures:
    events: int  # among the rows that were used
    non_events: int
    exclusions: dict[str, int] = field(default_factory=dict)
    split: str | None = None
    duplicates: int | None = None
    straddling: int = 0
    strange_outcomes: int = 0  # rows to be scored whose outcome is neither of the model's
    outcomes_misspelt: bool = False  # those values could be the outcomes that are missing
    expected_events: float | None = None  # by a stored model, among the rows with an outcome
    unjudged: int = 0  # rows with an outcome but no outside score
    unjudged_events: int = 0


@dataclass(frozen=True)
class Benchmark:
    """The strongest single column, judged on the same rows as the model."""

    column: str
    auc: float
    auc_low: float
    auc_high: float


@dataclass(frozen=True)
class Drift:
    variable: str
    psi: float
    groups: list[str]
    then: list[float]
    now: list[float]
    unseen: int = 0
    blanks: int = 0
    unreadable: int = 0
    out_of_range: int = 0


@dataclass(frozen=True)
class Origin:
    """The build that made the model which a scoring run applies."""

    run_id: str
    verdict: Verdict
    reason: str
    baseline: Baseline


@dataclass(frozen=True, kw_only=True)
class Figures:
    job: Job
    target: Target
    rows: RowCounts
    data: DataFigures
    columns: list[ColumnProfile]
    cutoff: Cutoff
    named_cutoffs: list[Cutoff]
    performance: dict[str, Performance]
    judged: str | None  # the key in `performance` that the report stands on
    plan: Plan
    model: Record | None = None
    benchmark: Benchmark | None = None
    segments: list[Segment] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    label_like: list[str] = field(default_factory=list)  # score columns that hold only predicted labels
    score_psi: dict[str, float] = field(default_factory=dict)  # of a build's samples, against training
    drift: list[Drift] = field(default_factory=list)
    origin: Origin | None = None
    labels: dict[str, str] = field(default_factory=dict)

    @property
    def main(self) -> Performance:
        assert self.judged is not None
        return self.performance[self.judged]

    def label(self, column: str) -> str:
        return clip(self.labels.get(column, column))

    @property
    def event(self) -> str:
        return f"{clip(self.label(self.target.column), 40)} = {clip(self.target.event, 30)}"

    @property
    def non_event(self) -> str:
        column, others = clip(self.label(self.target.column), 40), self.target.non_events
        return (
            f"{column} = {clip(others[0], 30)}"
            if len(others) == 1
            else f"{column} ≠ {clip(self.target.event, 30)}"
        )


@dataclass(frozen=True)
class Finding:
    code: str
    title: str
    status: Status
    message: str


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """One item per data row, in input order."""

    numbers: Ints
    ids: pa.Array
    samples: Ints  # indexes into SAMPLES
    actual: Floats  # 1, 0 or NaN
    scores: Floats  # NaN where excluded
    deciles: Ints  # within the row's sample; 0 where excluded
    notes: pa.Array
    reasons: list[pa.Array] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Priorities:
    """The highest-scoring rows that have no outcome yet."""

    rows: Ints  # indexes into ScoredRows, best first
    reasons: list[list[str]]
    out_of: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Run:
    figures: Figures
    findings: list[Finding]
    verdict: Verdict
    settings: Settings  # as resolved
    model: Model | None
    rankings: dict[str, Ranking]  # by the keys of Figures.performance
    lookup: Lookup | None  # of the judged ranking
    plan_lookup: Lookup
    scored: ScoredRows
    priorities: Priorities
    sources: tuple[Source, ...]
    repairs: list[Repair]
    run_id: str
    command: str
    created: datetime
    versions: dict[str, str]

    @property
    def job(self) -> Job:
        return self.figures.job
