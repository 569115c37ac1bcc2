"""results.json and scores.csv."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.configuration import to_toml
from reportgen.intake import Repair
from reportgen.model.sql import to_sql
from reportgen.model.stored import Verdict
from reportgen.results import SAMPLES, Figures, Finding, Run, ScoredRows

FORMAT = 1
_ROWS_AT_ONCE = 250_000


def results(
    figures: Figures, findings: list[Finding], verdict: Verdict, repairs: list[Repair]
) -> dict[str, Any]:
    """No time, file name or cell value: the same data and settings give the same results anywhere."""
    counted = [{"column": repair.column, "what": repair.what, "count": repair.count} for repair in repairs]
    checks = [asdict(finding) for finding in findings]
    return {"format": FORMAT, "verdict": verdict, **asdict(figures), "repairs": counted, "checks": checks}


def small_files(run: Run) -> dict[str, bytes]:
    """The data files that name no row."""
    files = {
        "results.json": as_json(results(run.figures, run.findings, run.verdict, run.repairs)),
        "settings.toml": to_toml(run.settings, run.job).encode(),
    }
    if run.model:
        files["model.json"] = run.model.to_json().encode()
        files["model.sql"] = to_sql(run.model, run.settings.sql_dialect).encode()
    return files


def as_json(content: dict[str, Any]) -> bytes:
    return (json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n").encode()


def run_id(results_json: bytes) -> str:
    return hashlib.sha256(results_json).hexdigest()[:12]


def scores_table(scored: ScoredRows) -> pa.Table:
    return pa.table(
        {
            "row": scored.numbers,
            "id": scored.ids,
            "sample": pa.array(SAMPLES).take(scored.samples),
            "actual": pa.array(scored.actual == 1, mask=np.isnan(scored.actual)).cast(pa.int8()),
            "probability": pa.array(scored.scores, from_pandas=True),
            "decile": pa.array(scored.deciles, mask=scored.deciles == 0),
            "note": scored.notes,
            **{f"reason_{place}": reason for place, reason in enumerate(scored.reasons, 1)},
        }
    )


def scores_csv(scored: ScoredRows) -> bytes:
    """Arrow's own writer quotes either all text or none, so the lines are joined here."""
    table = scores_table(scored)
    # Without the byte-order mark, Excel garbles accents; with it, some programs misread the first header.
    parts = [",".join(table.column_names).encode() + b"\n"]
    for batch in table.to_batches(_ROWS_AT_ONCE):
        lines = pc.binary_join_element_wise(*map(_field, batch.columns), ",", null_handling="replace")
        whole = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")
        parts += [whole[0].as_buffer().to_pybytes(), b"\n"]
    content = b"".join(parts)
    return content if content.isascii() else b"\xef\xbb\xbf" + content


def _field(values: pa.Array) -> pa.Array:
    is_text = pa.types.is_string(values.type) or pa.types.is_large_string(values.type)
    values = values.cast(pa.string())
    if not is_text or not pc.any(pc.match_substring_regex(values, r'^[=+\-@\t]|[",;\r\n]')).as_py():
        return values
    # An apostrophe stops a spreadsheet from running the text as a formula.
    values = pc.replace_substring_regex(values, r"^([=+\-@\t\r])", r"'\1")
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(values, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(values, r'[",;\r\n]'), quoted, values)
