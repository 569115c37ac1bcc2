"""The model as model.json holds it: the equation, and what later runs need to know about its build."""

import json
import math
from dataclasses import asdict, dataclass
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import TypeAdapter, ValidationError

from reportgen.arrays import Floats
from reportgen.errors import Refusal
from reportgen.intake import read
from reportgen.model.equation import Equation
from reportgen.model.terms import Levels, Line, Variable
from reportgen.prepare.outcome import Target
from reportgen.settings import Settings

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT = 1
Verdict = Literal["use", "care", "stop"]


@dataclass(frozen=True)
class Baseline:
    """How the model did when it was built: on its test rows, or its training rows if there were none."""

    rows: int
    events: int
    auc: float
    auc_low: float
    auc_high: float
    ks: float
    brier: float
    predicted_rate: float
    gains: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class Model(Equation):
    target: Target
    id: str | None
    cutoff: float
    verdict: Verdict
    verdict_reason: str
    baseline: Baseline
    score_cuts: tuple[float, ...]
    score_shares: tuple[float, ...]  # of the training rows, between those cuts
    labels: dict[str, str]
    run_id: str

    def predict(self, data: "DataFrame | str | PathLike[str]") -> Floats:
        """The probability of the event for each row of a data frame or file."""
        source = Path(data) if isinstance(data, str | PathLike) else data
        return self.probabilities(read([source], Settings(), [variable.name for variable in self.variables]))

    def to_json(self) -> str:
        return (
            json.dumps({"format": FORMAT, **asdict(self)}, indent=1, ensure_ascii=False, allow_nan=False)
            + "\n"
        )


def model_file(path: Path) -> Path:
    return path / "model.json" if path.is_dir() else path


def load_model(path: str | PathLike[str]) -> Model:
    """Read a model from a report folder or a model.json."""
    file = model_file(Path(path))
    try:
        stored = json.loads(file.read_bytes(), parse_float=_finite, parse_constant=_finite)
        version = stored["format"]
        if type(version) is int and version > FORMAT:
            raise Refusal(
                f"{file} is in format {version}; this reportgen reads up to {FORMAT}. Upgrade reportgen."
            )
        if version != FORMAT:
            raise ValueError(f"unknown format {version!r}")
        model = TypeAdapter(Model).validate_python(stored)
        _require_whole(model, stored)
    except OSError as error:
        raise Refusal(f"{file} cannot be read: {error.strerror}. Name a folder that build wrote.") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise Refusal(
            f"{file} is damaged or is not a reportgen model ({_fault(error)}). Restore it, or build again."
        ) from error
    return model


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(f"it holds {text}")
    return value


def _fault(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc'][:2]))}: {first['msg'].lower()}"
    return str(error) if isinstance(error, ValueError) else "it has no format number"


def _require_whole(model: Model, stored: dict[str, list[dict[str, object]]]) -> None:
    """A missing effect must never be taken as zero."""
    for variable, written in zip(model.variables, stored["variables"], strict=True):
        if missing := asdict(variable).keys() - written.keys():
            raise ValueError(f"{variable.name} has no {min(missing)}")
        if not _is_consistent(variable):
            raise ValueError(f"the lists of {variable.name} do not match")
    if len(model.score_shares) != len(model.score_cuts) + 1 or len(model.baseline.gains) != 10:
        raise ValueError("the lists of its scores do not match")


def _is_consistent(variable: Variable) -> bool:
    groups = len(variable.group_labels)
    if len(variable.shares) != groups or (
        not isinstance(variable, Line) and len(variable.group_effects) != groups
    ):
        return False
    if isinstance(variable, Levels):
        return len(variable.spellings) == len(variable.labels)
    return all(low < high for low, high in pairwise(variable.cuts))
