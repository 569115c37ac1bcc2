"""Time whole runs of `reportgen build` with every default: run.py [CASE...]

Tables are synthetic, and are kept in the system's temporary folder between runs.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

WORK = Path(tempfile.gettempdir(), "reportgen-benchmarks")
COMMAND = Path(sys.executable).with_name("reportgen")
# Rows, columns besides the identifier and the outcome, file type, repeats.
CASES = {
    "small": (7_000, 18, "xlsx", 5),
    "medium": (100_000, 18, "xlsx", 3),
    "medium-csv": (100_000, 18, "csv", 3),
    "large": (1_000_000, 18, "csv", 3),
    "wide": (20_000, 298, "csv", 1),
    "limit": (10_000_000, 18, "csv", 1),
}


def table(rows: int, columns: int) -> pd.DataFrame:
    """Amounts, counts, yes/no flags and categories in turn. The first twelve move the outcome."""
    random = np.random.default_rng(0)
    data, log_odds = {"id": np.char.add("A", np.arange(rows).astype("U8"))}, np.full(rows, -1.2)
    for number in range(columns):
        kind = ("amount", "count", "flag", "group")[number % 4]
        if kind in ("amount", "count"):
            values = signal = (
                random.gamma(4, 50, rows).round(2) if kind == "amount" else random.poisson(3, rows)
            )
        else:
            labels = ["No", "Yes"] if kind == "flag" else ["North", "South", "East", "West"]
            signal = random.integers(len(labels), size=rows)
            values = pd.Categorical.from_codes(signal, labels)
        data[f"{kind} {number}"] = values
        log_odds += (number < 12) * random.normal(0, 0.4) * (signal - signal.mean()) / signal.std()
    return pd.DataFrame({**data, "outcome": random.random(rows) < 1 / (1 + np.exp(-log_odds))})


def source(case: str) -> Path:
    rows, columns, kind, _ = CASES[case]
    if not (path := WORK / f"{case}.{kind}").exists():
        if kind == "xlsx":
            table(rows, columns).to_excel(path, index=False, engine="xlsxwriter")
        else:
            pyarrow.csv.write_csv(pa.Table.from_pandas(table(rows, columns)), path)
    return path


def measure(*arguments: object) -> tuple[float, float]:
    """Seconds on the clock, and the peak MiB of the largest process (on Linux)."""
    start = time.perf_counter()
    process = subprocess.Popen([COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"reportgen failed on {arguments}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main(cases: list[str]) -> None:
    WORK.mkdir(exist_ok=True)
    print(f"--help: {statistics.median(measure('--help')[0] for _ in range(9)):.2f} s")
    for case in cases:
        # A child starts with its parent's peak memory, so tables are made in another process.
        with ProcessPoolExecutor(1) as pool:
            path = pool.submit(source, case).result()
        rows, columns, kind, repeats = CASES[case]
        build = ("build", path, "--target", "outcome", "--out", WORK / "report", "--force")
        seconds, memory = map(statistics.median, zip(*(measure(*build) for _ in range(repeats)), strict=True))
        workbook = (WORK / "report/report.xlsx").stat().st_size / 1e6
        print(
            f"{rows:,} × {columns + 2} {kind}: {seconds:.1f} s, {memory:,.0f} MiB, workbook {workbook:.1f} MB"
        )


if __name__ == "__main__":
    main(sys.argv[1:] or [case for case in CASES if case != "limit"])
