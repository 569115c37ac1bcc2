"""Check a report folder against its manifest and, given the input, against a rerun."""

import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from reportgen.archive import comparison, data_files
from reportgen.archive.folder import FILES
from reportgen.archive.manifest import Manifest, read_manifest, sha256, versions
from reportgen.configuration import settings_for
from reportgen.errors import Refusal
from reportgen.intake import Input, fingerprint
from reportgen.jobs.build import run_build
from reportgen.jobs.evaluate import run_evaluate
from reportgen.jobs.report import Report
from reportgen.jobs.score import run_score
from reportgen.jobs.stages import Progress
from reportgen.model.sql import to_sql
from reportgen.model.stored import load_model
from reportgen.text import listed
from reportgen.version import __version__

_MOST_SHOWN = 5


@dataclass
class Verification:
    """True if nothing differs."""

    differences: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.differences

    def __bool__(self) -> bool:
        return self.ok


def run_verify(folder: Path, inputs: Sequence[Input], progress: Progress) -> Verification:
    try:
        manifest = read_manifest(folder)
    except (OSError, ValueError):
        return Verification(["manifest.json is missing or damaged, so nothing can be checked against it."])
    changed = dict(_changed_files(folder, manifest))
    result = Verification([f"{name} {how}." for name, how in changed.items()])
    if not changed:
        result.notes.append(f"All {len(manifest.outputs)} files match their hashes in the manifest.")
    if not inputs:
        result.notes.append("To rerun and compare the figures too, also name the input files.")
        return result
    if other := [
        f"{n} {v} (then {old})" for n, v in versions().items() if (old := manifest.versions.get(n)) != v
    ]:
        result.notes.append(f"Versions differ from the report's: {listed(other, len(other))}.")
    inputs = _in_recorded_order(inputs, manifest, result)
    try:
        report = _rerun(folder, manifest, inputs, progress)
    except Refusal as refusal:
        result.differences.append(f"The run cannot be repeated: {refusal}")
        return result
    skip = frozenset() if manifest.versions.get("reportgen") == __version__ else comparison.WORDING
    if found := list(_figure_differences(folder, report, skip)):
        result.differences += found
        return result
    result.notes.append(
        f"A rerun gives the same results, model and scores, to within {comparison.RELATIVE:g} of each figure."
    )
    if "report.xlsx" in changed and (folder / "report.xlsx").is_file():
        result.notes.append(_workbook_note(folder / "report.xlsx", report))
    return result


def _changed_files(folder: Path, manifest: Manifest) -> Iterator[tuple[str, str]]:
    for name in FILES[:-1]:
        path, recorded = folder / name, manifest.outputs.get(name)
        if not path.is_file():
            yield from [(name, "is missing")] if recorded else []
        elif recorded is None:
            yield name, "is not in the manifest, so it comes from another run"
        elif sha256(path.read_bytes()) != recorded:
            saved = ", as happens when someone saves it in a spreadsheet program" * (name == "report.xlsx")
            yield name, f"has changed since it was written{saved}"


def _in_recorded_order(inputs: Sequence[Input], manifest: Manifest, result: Verification) -> list[Input]:
    recorded = [file.sha256 for file in manifest.inputs]
    given = [(fingerprint(source), source) for source in inputs]
    for digest, source in given:
        if digest not in recorded:
            name = source.name if isinstance(source, Path) else "The data frame"
            result.differences.append(f"{name} is not an input of this report: its hash differs.")
    if len(given) < len(recorded):
        raise Refusal(f"This report needs all its inputs: {listed([file.name for file in manifest.inputs])}.")
    given.sort(key=lambda pair: recorded.index(pair[0]) if pair[0] in recorded else len(recorded))
    return [source for _, source in given]


def _rerun(folder: Path, manifest: Manifest, inputs: list[Input], progress: Progress) -> Report:
    settings = settings_for(manifest.job, {}, folder / "settings.toml")
    if manifest.job == "score":
        return Report(run_score(load_model(folder), inputs, settings, progress))
    return Report((run_build if manifest.job == "build" else run_evaluate)(inputs, settings, progress))


def _figure_differences(folder: Path, report: Report, skip: Set[str]) -> Iterator[str]:
    fresh = {**data_files.small_files(report.run), "scores.csv": data_files.scores_csv(report.run.scored)}
    for name in sorted(fresh.keys() - {"settings.toml"}):
        try:
            stored = (folder / name).read_bytes()
            if name == "scores.csv":
                found = list(comparison.score_differences(stored, fresh[name], skip))
            elif name == "model.sql":  # from the stored model, whose last digits a rerun need not repeat
                own = to_sql(load_model(folder), report.run.settings.sql_dialect).encode()
                found = ["it is not the SQL of model.json"] * (stored != own)
            else:
                found = list(comparison.json_differences(json.loads(stored), json.loads(fresh[name]), skip))
        except (OSError, ValueError, Refusal):
            found = ["it cannot be read for comparison"]
        yield from (f"{name}: {difference}." for difference in _first(found))


def _first(differences: Iterable[str]) -> list[str]:
    rest = iter(differences)
    shown, more = list(islice(rest, _MOST_SHOWN)), sum(1 for _ in rest)
    return [*shown, f"{more:,} more differ"] if more else shown


def _workbook_note(path: Path, report: Report) -> str:
    try:
        edits = _first(comparison.workbook_differences(path, report.workbook()))
    except (zipfile.BadZipFile, KeyError, ValueError, OSError):
        return "report.xlsx can no longer be opened. The figures of the run are unchanged."
    found = "; ".join(edits) or "no number or formula was typed over"
    return f"report.xlsx was edited or saved again ({found}). The figures of the run are unchanged."
